/* The classic count of n queens: one bit mask for the columns, and one for each way that a diagonal runs. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long count(unsigned all, unsigned columns, unsigned left, unsigned right) {
    if (columns == all) return 1;
    long total = 0;
    for (unsigned open = all & ~(columns | left | right); open; open &= open - 1) {
        unsigned queen = open & -open;
        total += count(all, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return total;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    clock_t began = clock();
    long total = count((1u << atoi(argv[1])) - 1, 0, 0, 0);
    printf("%ld %f\n", total, (double)(clock() - began) / CLOCKS_PER_SEC);
}
