#include "app/cli/command_line.h"

int main(int count, char** arguments) { return gradina::run_command_line({arguments + 1, arguments + count}); }
