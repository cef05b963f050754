$modelname "props/crate.mdl"
$include "../prop.qci"

$body crate "crate.smd"
$sequence idle "crate.smd"
$collisionmodel "crate.smd" { $mass 40 }
