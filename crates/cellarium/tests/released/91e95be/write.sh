# Makes the files in `written`. `record` runs this there, with the release as `cellarium`.

for format in rle mc lif cells; do
    cellarium convert ../given/notes.rle notes.$format
    cellarium convert ../given/notes.rle notes.$format.gz
done
for format in rle mc; do
    cellarium run soup:9x7:pin -r B2/S345/C40 -g 30 -t torus:12x10 -o many-states.$format
    cellarium run soup:8x8:pin -r B2/S34H -g 3 -o hex.$format
    cellarium run soup:8x8:pin -r B017/S1 -g 3 -o b0-odd.$format
    cellarium run soup:9x9:pin -r R2,C0,S4-7,9,B4,NN -g 2 -o range.$format
    cellarium run r-pentomino -r LifeHistory -g 9 -o history.$format
    cellarium run lwss -t mobius:12x9 -g 13 -o shipped-grid.$format
    cellarium run 'B!' -r LangtonsAnt -g 60 -o shipped-plugin.$format
    cellarium run r-pentomino -t ../programs/mirror.lua:10x8 -g 20 -o own-grid.$format
    cellarium run glider -g 2^70 -o far.$format
done
for format in rle mc lif cells; do
    cellarium run r-pentomino -t bounded:11x8 -g 20 -o bounded.$format
done
cellarium run glider -t 'klein:10*x8' -g 30 -o klein.rle
cellarium run gosper-glider-gun -g 2^40 -o huge.mc.gz
cellarium run ../given/own-rule.rle -g 2 -o own-rule.rle
cellarium run soup:8x8:pin -r ../programs/Embers.lua -g 3 -o own-plugin.rle
cellarium render glider --cell-size 1 --margin 1 -o glider.png

cellarium rule ../programs/Embers.lua -o Embers.rule
cellarium rule B2o/S2m34H -o Hexagons.rule

cellarium census --soups 60 --seed pin -o whole.json
cellarium census --soups 60 --seed pin --shard 1/2 -o shard-1.json
cellarium census --soups 60 --seed pin --shard 2/2 -o shard-2.json
cellarium census -r B36/S23 --soups 10 --seed 'a:b' --symmetry D2_+1 --size 8x8 --density 0.4 \
    --max-generations 50000 --max-population 20000 -o settings.json
cellarium census -r ../shipped/rules/Immigration.rule --soups 10 --size 8x8 -o table.json
cellarium census -r ../shipped/rules/QuadLife.lua --soups 10 --size 8x8 -o plugin.json
cellarium census -r B2/S34H --soups 10 --size 8x8 -o hex.json
cellarium census --soups 10 --max-generations 240 -o unresolved.json

# Ctrl-C, later and later until it falls after some soups and before the last.
for milliseconds in $(seq 10 5 500); do
    rm -f half.json
    timeout -s INT "${milliseconds}e-3" \
        cellarium census --soups 1000 --seed half --size 6x6 --threads 1 -o half.json || true
    if grep -qsE '"done": \[\[0,[3-7][0-9][0-9]\]\]' half.json; then exit; fi
done
exit 1
