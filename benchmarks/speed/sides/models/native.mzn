% Gecode's own propagators. The library that Debian ships would break `alldifferent` up into pairs, which is slower.
predicate all_different_int(array[int] of var int: x);
predicate all_different_offset(array[int] of int: offset, array[int] of var int: x);
predicate gecode_circuit(int: offset, array[int] of var int: x);
annotation val;
