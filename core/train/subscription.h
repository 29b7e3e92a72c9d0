// How often a rank trades each of the other ranks' bricks with its owner: its gradient there for the owner's values.
//
// Bricks on a border get much gradient and are traded in every sweep. Those seen past an outline get little, and are
// traded less often; their gradient adds up meanwhile, so none is lost. The rest only hide things, and their values
// are refreshed rarely.
#pragma once

#include <span>
#include <vector>

namespace gradina {

// In sweeps. Zero is never. It travels between ranks as four bytes.
struct Subscription {
    short gradient_period = 0;
    short value_period = 0;
};

// Bricks of one period take turns.
constexpr bool is_turn(int period, int sweep, int slot) { return period > 0 && (sweep + slot) % period == 0; }

// `use` is the size of the gradient that each brick has had from this rank, and negative for the rank's own. About
// `rows` rows at most then travel in a sweep, gradients and values together.
std::vector<Subscription> subscribe(std::span<const float> use, double rows);

}  // namespace gradina
