// Code generated from abi/internal/description. DO NOT EDIT.

package npc

import "unsafe"

//go:wasmimport npchost self
//go:noescape
func hostSelf(out unsafe.Pointer)

//go:wasmimport npchost time
//go:noescape
func hostTime() float64

//go:wasmimport npchost perceived
//go:noescape
func hostPerceived(out unsafe.Pointer, capacity uint32) uint32

//go:wasmimport npchost nearby
//go:noescape
func hostNearby(x float64, y float64, z float64, radius float64, out unsafe.Pointer, capacity uint32) uint32

//go:wasmimport npchost has_tag
//go:noescape
func hostHasTag(entity uint32, tag string) bool

//go:wasmimport npchost fact
//go:noescape
func hostFact(key string, entity uint32, out unsafe.Pointer, capacity uint32) uint32

//go:wasmimport npchost random
//go:noescape
func hostRandom() float64

//go:wasmimport npchost random_point
//go:noescape
func hostRandomPoint(x float64, y float64, z float64, radius float64, out unsafe.Pointer) bool

//go:wasmimport npchost line_of_sight
//go:noescape
func hostLineOfSight(x float64, y float64, z float64) bool

//go:wasmimport npchost path_length
//go:noescape
func hostPathLength(x float64, y float64, z float64) float64

//go:wasmimport npchost find_points
//go:noescape
func hostFindPoints(search unsafe.Pointer, out unsafe.Pointer, capacity uint32) uint32

//go:wasmimport npchost move_to
//go:noescape
func hostMoveTo(x float64, y float64, z float64, move unsafe.Pointer)

//go:wasmimport npchost follow
//go:noescape
func hostFollow(entity uint32, move unsafe.Pointer)

//go:wasmimport npchost stop
//go:noescape
func hostStop()

//go:wasmimport npchost face
//go:noescape
func hostFace(degrees float64)

//go:wasmimport npchost face_toward
//go:noescape
func hostFaceToward(x float64, y float64, z float64)

//go:wasmimport npchost turn
//go:noescape
func hostTurn(degrees float64, seconds float64)

//go:wasmimport npchost watch
//go:noescape
func hostWatch(name string, watch unsafe.Pointer)

//go:wasmimport npchost unwatch
//go:noescape
func hostUnwatch(name string)

//go:wasmimport npchost set_timer
//go:noescape
func hostSetTimer(name string, seconds float64, timer uint32)

//go:wasmimport npchost cancel_timer
//go:noescape
func hostCancelTimer(name string)

//go:wasmimport npchost act
//go:noescape
func hostAct(name string, options unsafe.Pointer, data string)

//go:wasmimport npchost set_door
//go:noescape
func hostSetDoor(id string, open bool)

//go:wasmimport npchost claim
//go:noescape
func hostClaim(post string)

//go:wasmimport npchost set_fact
//go:noescape
func hostSetFact(key string, value string, options uint32)

//go:wasmimport npchost watch_fact
//go:noescape
func hostWatchFact(key string, options uint32)

//go:wasmimport npchost set_body
//go:noescape
func hostSetBody(changes string)

//go:wasmimport npchost set_solid
//go:noescape
func hostSetSolid(solid bool)

//go:wasmimport npchost set_prompt
//go:noescape
func hostSetPrompt(text string)

//go:wasmimport npchost say
//go:noescape
func hostSay(text string, seconds float64)

//go:wasmimport npchost noise
//go:noescape
func hostNoise(name string, x float64, y float64, z float64, distance float64)

//go:wasmimport npchost send
//go:noescape
func hostSend(kind addressKind, to string, name string, data string)

//go:wasmimport npchost emit
//go:noescape
func hostEmit(name string, data string)

//go:wasmimport npchost log
//go:noescape
func hostLog(text string)

//go:wasmimport npchost declare
//go:noescape
func hostDeclare(declaration string)

//go:wasmimport npchost math
//go:noescape
func hostMath(which mathFunction, a float64, b float64) float64

//go:wasmimport npchost fail
//go:noescape
func hostFail(message string)

//go:wasmimport npchost param
//go:noescape
func hostParam(handle uint32, out unsafe.Pointer, capacity uint32) uint32

//go:wasmimport npchost post_data
//go:noescape
func hostPostData(handle uint32, tags bool, out unsafe.Pointer, capacity uint32) uint32

//go:wasmimport npchost find_marker
//go:noescape
func hostFindMarker(kind markerKind, id string) uint32

//go:wasmimport npchost marker
//go:noescape
func hostMarker(handle uint32, index int64, out unsafe.Pointer) bool
