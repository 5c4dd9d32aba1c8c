<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="6" columns="6">
 <image source="tiles.png" width="96" height="16"/>
 <tile id="0" type="rock">
  <objectgroup>
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="1" type="rock">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,0 16,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2" type="one_way">
  <objectgroup>
   <object id="1" x="0" y="0" width="16" height="4"/>
  </objectgroup>
 </tile>
 <tile id="5" type="spikes">
  <objectgroup>
   <object id="1" x="0" y="0">
    <polygon points="0,16 8,4 16,16"/>
   </object>
  </objectgroup>
 </tile>
</tileset>
