"""A triangle, or a swinging joint, in each text format of models. § stands for a name."""

GLTF = """{
"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "§", "mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
"materials": [{"name": "§", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
"textures": [{"source": 0}], "images": [{"uri": "§.tga"}],
"buffers": [{"uri": "§.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}]
}
"""

OBJ = """mtllib §.mtl
o §
v 0 0 0
v 1 0 0
v 0 1 0
vt 0 0
vt 1 0
vt 0 1
usemtl §
f 1/1 2/2 \\
  3/3
"""

MTL = """newmtl §
Kd 1 0.5 0.25
map_Kd -s 2 2 1 §.tga
"""

PLY = """ply
format ascii 1.0
comment TextureFile §.tga
element vertex 3
property float x
property float y
property float z
property float s
property float t
element face 1
property list uchar int vertex_indices
end_header
0 0 0 0 0
1 0 0 1 0
0 1 0 0 1
3 0 1 2
"""

STL = """solid §
facet normal 0 0 1
outer loop
vertex 0 0 0
vertex 1 0 0
vertex 0 1 0
endloop
endfacet
endsolid §
"""

BVH = """HIERARCHY
ROOT §
{
  OFFSET 0 0 0
  CHANNELS 3 Zrotation Xrotation Yrotation
  End Site
  {
    OFFSET 0 1 0
  }
}
MOTION
Frames: 2
Frame Time: 0.0333333
0 0 0
10 20 35
"""

FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::§", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,100,0,0,
0,100,0
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::§", "Mesh" {
  }
  Material: 3, "Material::§", "" {
  }
  Texture: 4, "Texture::§", "" {
    RelativeFilename: "§.tga"
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  C: "OP",4,3,"DiffuseColor"
}
"""

COLLADA = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_images><image id="i"><init_from>
  §.tga
</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique sid="c"><lambert>
  <diffuse><texture texture="i" texcoord="UV"/></diffuse>
</lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="§"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  <source id="p"><float_array id="pa" count="9">0 0 0
    1 0 0
    0 1 0</float_array>
    <technique_common><accessor source="#pa" count="3" stride="3"/></technique_common></source>
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="1" material="m"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n" name="§">
  <instance_geometry url="#g"><bind_material><technique_common>
    <instance_material symbol="m" target="#m"/>
  </technique_common></bind_material></instance_geometry>
  <extra><technique profile="OpenCOLLADA"><user_properties>mass=4
kind=§</user_properties></technique></extra>
</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene>
</COLLADA>
"""

_JOINTS = """<library_visual_scenes><visual_scene id="s"><node id="root" type="JOINT">
  <node id="arm" name="§" type="JOINT"><translate>0 1 0</translate><rotate sid="r">0 0 1 0</rotate></node>
</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene>
"""

_SWING = """<library_animations><animation>
  <source id="t"><float_array id="ta" count="3">0 0.1 0.2</float_array></source>
  <source id="a"><float_array id="aa" count="3">0 25 30</float_array></source>
  <sampler id="k"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#a"/></sampler>
  <channel source="#k" target="arm/r.ANGLE"/>
</animation></library_animations>
"""

COLLADA_SKELETON = f'<COLLADA version="1.4.1">\n{_JOINTS}</COLLADA>\n'
COLLADA_CLIP = f'<COLLADA version="1.4.1">\n{_SWING}{_JOINTS}</COLLADA>\n'
