// Code generated from abi/internal/description. DO NOT EDIT.

//go:build !wasip1

package npc

import "unsafe"

// These let a plugin be compiled and vetted for the machine that it is written on.

const noHost = "npc: there is no host; build with GOOS=wasip1 GOARCH=wasm"

func hostSelf(out unsafe.Pointer) { panic(noHost) }

func hostTime() float64 { panic(noHost) }

func hostPerceived(out unsafe.Pointer, capacity uint32) uint32 { panic(noHost) }

func hostNearby(x float64, y float64, z float64, radius float64, out unsafe.Pointer, capacity uint32) uint32 {
	panic(noHost)
}

func hostHasTag(entity uint32, tag string) bool { panic(noHost) }

func hostFact(key string, entity uint32, out unsafe.Pointer, capacity uint32) uint32 { panic(noHost) }

func hostRandom() float64 { panic(noHost) }

func hostRandomPoint(x float64, y float64, z float64, radius float64, out unsafe.Pointer) bool {
	panic(noHost)
}

func hostLineOfSight(x float64, y float64, z float64) bool { panic(noHost) }

func hostPathLength(x float64, y float64, z float64) float64 { panic(noHost) }

func hostFindPoints(search unsafe.Pointer, out unsafe.Pointer, capacity uint32) uint32 { panic(noHost) }

func hostMoveTo(x float64, y float64, z float64, move unsafe.Pointer) { panic(noHost) }

func hostFollow(entity uint32, move unsafe.Pointer) { panic(noHost) }

func hostStop() { panic(noHost) }

func hostFace(degrees float64) { panic(noHost) }

func hostFaceToward(x float64, y float64, z float64) { panic(noHost) }

func hostTurn(degrees float64, seconds float64) { panic(noHost) }

func hostWatch(name string, watch unsafe.Pointer) { panic(noHost) }

func hostUnwatch(name string) { panic(noHost) }

func hostSetTimer(name string, seconds float64, timer uint32) { panic(noHost) }

func hostCancelTimer(name string) { panic(noHost) }

func hostAct(name string, options unsafe.Pointer, data string) { panic(noHost) }

func hostSetDoor(id string, open bool) { panic(noHost) }

func hostClaim(post string) { panic(noHost) }

func hostSetFact(key string, value string, options uint32) { panic(noHost) }

func hostWatchFact(key string, options uint32) { panic(noHost) }

func hostSetBody(changes string) { panic(noHost) }

func hostSetSolid(solid bool) { panic(noHost) }

func hostSetPrompt(text string) { panic(noHost) }

func hostSay(text string, seconds float64) { panic(noHost) }

func hostNoise(name string, x float64, y float64, z float64, distance float64) { panic(noHost) }

func hostSend(kind addressKind, to string, name string, data string) { panic(noHost) }

func hostEmit(name string, data string) { panic(noHost) }

func hostLog(text string) { panic(noHost) }

func hostDeclare(declaration string) { panic(noHost) }

func hostMath(which mathFunction, a float64, b float64) float64 { panic(noHost) }

func hostFail(message string) { panic(noHost) }

func hostParam(handle uint32, out unsafe.Pointer, capacity uint32) uint32 { panic(noHost) }

func hostPostData(handle uint32, tags bool, out unsafe.Pointer, capacity uint32) uint32 {
	panic(noHost)
}

func hostFindMarker(kind markerKind, id string) uint32 { panic(noHost) }

func hostMarker(handle uint32, index int64, out unsafe.Pointer) bool { panic(noHost) }
