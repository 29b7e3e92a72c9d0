// Joins the other processes if mpirun or Slurm has started several. Otherwise it does nothing, and MPI is not loaded.
#pragma once

namespace gradina {

class Processes;

// One lives for as long as the program runs.
class Launch {
public:
    Launch();
    Launch(const Launch&) = delete;
    Launch& operator=(const Launch&) = delete;
    ~Launch();

    // Null unless several were launched.
    static Processes* processes();

    // The first process, or the only one, is the program as the user knows it. The others follow until it ends.
    [[nodiscard]] bool leads() const;
    [[nodiscard]] int follow() const;
};

}  // namespace gradina
