include "native.mzn";
int: n;
array[1..n] of var 1..2 * n: first;
constraint forall(k in 1..n)(first[k] + k + 1 <= 2 * n);
constraint all_different_offset([0 | k in 1..n] ++ [k + 1 | k in 1..n], first ++ first) :: val;
solve :: int_search(reverse(first), first_fail, indomain_min) satisfy;
