#include "dialects/cryengine/textures/ini.hpp"

namespace smelt::cryengine {
namespace {

// Presets spell out `colorspace`, `powof2` and `mipmaps` even at their defaults, or a file's own values would apply.
constexpr std::string_view built_in_text = R"(
[_platform]
name=pc,tegra
bigendian=0
pointersize=8

[_platform]
name=ps4,orbis
bigendian=0
pointersize=8

[_platform]
name=xboxone,durango,xb1
bigendian=0
pointersize=8

[_platform]
name=gles3,es3,android
bigendian=0
pointersize=4

[_platform]
name=x360
bigendian=1
pointersize=4

[_platform]
name=ps3
bigendian=1
pointersize=4

[_platform]
name=wiiu
bigendian=1
pointersize=4

[_presetAliases]
Diffuse_lowQ=Albedo
Diffuse_highQ=Albedo
DiffuseWithMask_lowQ=AlbedoWithOpacity
DiffuseWithMask_highQ=AlbedoWithOpacity
DiffuseWithAlphaTest_highQ=AlbedoWithCoverage
DiffuseWithAlpha_highQ=AlbedoWithGenericAlpha
Specular_lowQ=Reflectance
Specular_highQ=Reflectance
Normalmap_lowQ=Normals
Normalmap_highQ=Normals
Bump2Normalmap_lowQ=NormalsFromDisplacement
Bump2Normalmap_highQ=NormalsFromDisplacement
DisplacementMap=Displacement
Diffuse_Decal=Decal_AlbedoWithOpacity
MergedDetailMap=Detail_MergedAlbedoNormalsSmoothness
HDRCubemap_highQ=EnvironmentProbeHDR
HDRCubemapRGBK_highQ=EnvironmentProbeHDR
OpacityMap=Opacity
Skybox_highQ=SkyboxLDR
UserInterface=UserInterface_Lossless

[Albedo]
filemasks=*_diff*
pixelformat=BC1
pixelformat:es3=ETC2
colorspace=sRGB,auto
powof2=1
mipmaps=1
rgbweights=ciexyz

[AlbedoWithOpacity]
filemasks=*_diff*
pixelformat=BC7t
pixelformat:es3=ETC2A
colorspace=sRGB,auto
powof2=1
mipmaps=1
rgbweights=ciexyz

[AlbedoWithCoverage]
filemasks=*_diff*
pixelformat=BC1a
pixelformat:es3=ETC2A
colorspace=sRGB,auto
powof2=1
mipmaps=1
rgbweights=ciexyz

[AlbedoWithGenericAlpha]
filemasks=*_diff*
pixelformat=BC3
pixelformat:es3=ETC2A
colorspace=sRGB,auto
powof2=1
mipmaps=1
rgbweights=ciexyz

[Reflectance]
filemasks=*_spec*,*_refl*
pixelformat=BC1
pixelformat:es3=ETC2
colorspace=sRGB,auto
powof2=1
mipmaps=1

[Normals]
filemasks=*_ddn*
pixelformat=BC5s
pixelformat:es3=EAC_RG11
colorspace=linear,linear
powof2=1
mipmaps=1
mipnormalize=1
mipgentype=average
discardalpha=1

[NormalsWithSmoothness]
filemasks=*_ddna*
pixelformat=BC5s
pixelformat:es3=EAC_RG11
colorspace=linear,linear
powof2=1
mipmaps=1
pixelformatalpha=BC4
pixelformatalpha:es3=EAC_R11
mipnormalize=1
mipgentype=average
glossfromnormals=1

[NormalsFromDisplacement]
filemasks=*_bump*
pixelformat=BC5s
pixelformat:es3=EAC_RG11
colorspace=linear,linear
powof2=1
mipmaps=1
bumptype=1
mipnormalize=1
mipgentype=average

[Displacement]
filemasks=*_displ*
pixelformat=BC4
pixelformat:es3=EAC_R11
colorspace=linear,linear
powof2=1
mipmaps=1
swizzle=aaa1
mipgentype=average

[Decal_AlbedoWithOpacity]
filemasks=*_decal*
pixelformat=BC7t
pixelformat:es3=ETC2A
colorspace=sRGB,auto
powof2=1
mipmaps=1
decal=1
mipbordercolor=00000000

[Detail_MergedAlbedoNormalsSmoothness]
filemasks=*_detail*
pixelformat=BC7
pixelformat:es3=ETC2A
colorspace=linear,linear
powof2=1
mipmaps=1
mipgentype=average

[EnvironmentProbeHDR]
filemasks=*_cm*,*_cubemap*
pixelformat=BC6UH
pixelformat:es3=R9G9B9E5
colorspace=linear,linear
powof2=1
mipmaps=1
cm=1
cm_ftype=ggx
cm_diff=1
cm_diffpreset=EnvironmentProbeHDR_Irradiance
mintexturesize=256
maxtexturesize=256
ser=1

[EnvironmentProbeHDR_Irradiance]
filemasks=*_cm*,*_cubemap*
pixelformat=BC6UH
pixelformat:es3=R9G9B9E5
colorspace=linear,linear
powof2=1
mipmaps=0
cm=1
cm_ftype=cosine
mintexturesize=32
maxtexturesize=32
ser=1

[Greyscale]
filemasks=*_mask*
pixelformat=BC4
pixelformat:es3=EAC_R11
colorspace=linear,linear
powof2=1
mipmaps=1
mipgentype=average

[Opacity]
filemasks=*_sss*,*_trans*,*_opac*
pixelformat=BC4
pixelformat:es3=EAC_R11
colorspace=linear,linear
powof2=1
mipmaps=1

[ColorChart]
filemasks=*_cch*
pixelformat=X8R8G8B8
colorspace=linear,linear
powof2=0
mipmaps=0
colorchart=1

[SkyboxLDR]
pixelformat=BC7
pixelformat:es3=ETC2
colorspace=sRGB,auto
powof2=1
mipmaps=1
discardalpha=1

[SkyboxHDR]
pixelformat=BC6UH
pixelformat:es3=R9G9B9E5
colorspace=linear,linear
powof2=1
mipmaps=1
discardalpha=1

[LightProjector]
pixelformat=BC4
pixelformat:es3=EAC_R11
colorspace=sRGB,linear
powof2=1
mipmaps=1
maxtexturesize=512

[Gradient]
pixelformat=A8R8G8B8
colorspace=linear,linear
powof2=1
mipmaps=0

[Uncompressed]
pixelformat=X8R8G8B8
colorspace=sRGB,auto
powof2=1
mipmaps=1

[ReferenceImage]
pixelformat=A8R8G8B8
colorspace=sRGB,auto
powof2=0
mipmaps=0

[UserInterface_Lossless]
pixelformat=X8R8G8B8
colorspace=sRGB,auto
powof2=0
mipmaps=0
ser=1
)";

} // namespace

const Ini& Ini::built_in() {
    static const Ini ini(built_in_text, "built-in rc.ini");
    return ini;
}

} // namespace smelt::cryengine
