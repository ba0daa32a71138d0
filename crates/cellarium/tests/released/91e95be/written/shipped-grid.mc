[M2] (cellarium)
#R B3/S23:mobius:12x9
#G 13
#C Name: Lightweight spaceship
#C Spaceship of period 4 at c/2. The smallest that travels along a row.
$$$$$$$..**$
$$$$$.....*$....**$...**$
..**$..*$
....**$
4 1 2 3 4
