include "native.mzn";
int: n;
bool: tuned;
array[1..n] of var 0..n * n: mark :: add_to_output;
array[int] of var 1..n * n: distance = [mark[j] - mark[i] | i in 1..n, j in i + 1..n];
constraint mark[1] = 0;
constraint all_different_int(distance) :: bounds;
constraint tuned -> distance[1] < distance[length(distance)];
solve :: int_search(mark, input_order, indomain_min) minimize mark[n];
