[M2] (cellarium)
#R B3/S23:P11,8
#G 20
#C Name: R-pentomino
#C Settles at generation 1103. Five cells that throw out six gliders on the
#C way.
$$$.....**$....****$$...*$...*.*$
$$$$$*$
$...*.*.*$....*.**$
.**$.**$**$
4 1 2 3 4
