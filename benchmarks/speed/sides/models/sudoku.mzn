include "native.mzn";
array[1..81] of int: clue;
array[0..8, 0..8] of var 1..9: cell :: add_to_output;
constraint forall(at in 0..80 where clue[at + 1] > 0)(cell[at div 9, at mod 9] = clue[at + 1]);
constraint forall(i in 0..8)(all_different_int(cell[i, ..]) :: domain /\ all_different_int(cell[.., i]) :: domain);
constraint forall(r, c in {0, 3, 6})(all_different_int(array1d(cell[r..r + 2, c..c + 2])) :: domain);
solve :: int_search(array1d(cell), dom_w_deg, indomain_min) satisfy;
