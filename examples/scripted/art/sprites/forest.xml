<palette>
  <color letter="." argb="00000000"/>
  <color letter="g" argb="ff3f8f3a"/>
  <color letter="G" argb="ff27622b"/>
  <color letter="b" argb="ff6b4423"/>
  <color letter="r" argb="ffc8372d"/>
  <color letter="w" argb="fff4ecd8"/>
</palette>
