[M2] (cellarium)
#R LifeHistory
#G 9
#C Name: R-pentomino
#C Settles at generation 1103. Five cells that throw out six gliders on the
#C way.
1 0 0 0 1
1 1 2 1 2
2 0 1 0 2
3 0 0 0 3
1 0 1 2 2
1 0 0 1 0
1 2 2 2 2
1 2 2 2 1
2 5 6 7 8
3 0 0 9 0
1 1 1 0 0
2 0 11 0 0
3 0 12 0 0
1 2 2 2 0
1 1 0 0 0
2 7 14 11 15
3 16 0 0 0
4 4 10 13 17
