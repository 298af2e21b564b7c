package npc

import "unsafe"

//go:wasmexport npchost_abi_1
func version() {}

//go:wasmexport npchost_describe
func describe() unsafe.Pointer {
	if plugin.describe == nil {
		hostFail("the plugin never called npc.Register; call it from an init function, since main does not run")
	}
	plugin.describe()
	return unsafe.Pointer(&plugin.frame)
}

//go:wasmexport npchost_handle
func handle() int32 { return plugin.handle() }

//go:wasmimport npchost declare
//go:noescape
func hostDeclare(declaration string)

//go:wasmimport npchost math
func hostMath(function uint32, a, b float64) float64

//go:wasmimport npchost log
//go:noescape
func hostLog(text string)

//go:wasmimport npchost fail
//go:noescape
func hostFail(text string)

//go:wasmimport npchost self
//go:noescape
func hostSelf(out unsafe.Pointer)

//go:wasmimport npchost time
func hostTime() float64

//go:wasmimport npchost param
//go:noescape
func hostParam(handle uint32, out unsafe.Pointer, capacity uint32) uint32

//go:wasmimport npchost find_marker
//go:noescape
func hostFindMarker(kind uint32, id string) uint32

//go:wasmimport npchost marker
//go:noescape
func hostMarker(handle uint32, index int64, out unsafe.Pointer) bool

//go:wasmimport npchost perceived
//go:noescape
func hostPerceived(out unsafe.Pointer, capacity uint32) uint32

//go:wasmimport npchost nearby
//go:noescape
func hostNearby(x, y, z, radius float64, out unsafe.Pointer, capacity uint32) uint32

//go:wasmimport npchost has_tag
//go:noescape
func hostHasTag(id uint32, tag string) bool

//go:wasmimport npchost random
func hostRandom() float64

//go:wasmimport npchost random_point
//go:noescape
func hostRandomPoint(x, y, z, radius float64, out unsafe.Pointer) bool

//go:wasmimport npchost line_of_sight
func hostLineOfSight(x, y, z float64) bool

//go:wasmimport npchost path_length
func hostPathLength(x, y, z float64) float64

//go:wasmimport npchost move_to
//go:noescape
func hostMoveTo(x, y, z float64, move unsafe.Pointer)

//go:wasmimport npchost follow
//go:noescape
func hostFollow(id uint32, move unsafe.Pointer)

//go:wasmimport npchost stop
func hostStop()

//go:wasmimport npchost face
func hostFace(degrees float64)

//go:wasmimport npchost face_toward
func hostFaceToward(x, y, z float64)

//go:wasmimport npchost turn
func hostTurn(degrees, seconds float64)

//go:wasmimport npchost watch
//go:noescape
func hostWatch(name string, watch unsafe.Pointer)

//go:wasmimport npchost unwatch
//go:noescape
func hostUnwatch(name string)

//go:wasmimport npchost set_timer
//go:noescape
func hostSetTimer(name string, seconds float64, flags uint32)

//go:wasmimport npchost cancel_timer
//go:noescape
func hostCancelTimer(name string)

//go:wasmimport npchost set_solid
func hostSetSolid(solid bool)

//go:wasmimport npchost set_prompt
//go:noescape
func hostSetPrompt(text string)

//go:wasmimport npchost say
//go:noescape
func hostSay(text string, seconds float64)

//go:wasmimport npchost noise
//go:noescape
func hostNoise(name string, x, y, z, distance float64)

//go:wasmimport npchost send
//go:noescape
func hostSend(kind uint32, to, name, data string)

//go:wasmimport npchost emit
//go:noescape
func hostEmit(name, data string)
