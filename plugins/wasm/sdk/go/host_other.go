//go:build !wasip1

package npc

import "unsafe"

// These let a plugin be compiled and vetted for the machine that it is written on.

const noHost = "npc: there is no host; build with GOOS=wasip1 GOARCH=wasm"

func hostDeclare(string)                                                           { panic(noHost) }
func hostMath(uint32, float64, float64) float64                                    { panic(noHost) }
func hostLog(string)                                                               { panic(noHost) }
func hostFail(string)                                                              { panic(noHost) }
func hostSelf(unsafe.Pointer)                                                      { panic(noHost) }
func hostTime() float64                                                            { panic(noHost) }
func hostParam(uint32, unsafe.Pointer, uint32) uint32                              { panic(noHost) }
func hostFindMarker(uint32, string) uint32                                         { panic(noHost) }
func hostMarker(uint32, int64, unsafe.Pointer) bool                                { panic(noHost) }
func hostPerceived(unsafe.Pointer, uint32) uint32                                  { panic(noHost) }
func hostNearby(float64, float64, float64, float64, unsafe.Pointer, uint32) uint32 { panic(noHost) }
func hostHasTag(uint32, string) bool                                               { panic(noHost) }
func hostRandom() float64                                                          { panic(noHost) }
func hostRandomPoint(float64, float64, float64, float64, unsafe.Pointer) bool      { panic(noHost) }
func hostLineOfSight(float64, float64, float64) bool                               { panic(noHost) }
func hostPathLength(float64, float64, float64) float64                             { panic(noHost) }
func hostMoveTo(float64, float64, float64, unsafe.Pointer)                         { panic(noHost) }
func hostFollow(uint32, unsafe.Pointer)                                            { panic(noHost) }
func hostStop()                                                                    { panic(noHost) }
func hostFace(float64)                                                             { panic(noHost) }
func hostFaceToward(float64, float64, float64)                                     { panic(noHost) }
func hostTurn(float64, float64)                                                    { panic(noHost) }
func hostWatch(string, unsafe.Pointer)                                             { panic(noHost) }
func hostUnwatch(string)                                                           { panic(noHost) }
func hostSetTimer(string, float64, uint32)                                         { panic(noHost) }
func hostCancelTimer(string)                                                       { panic(noHost) }
func hostSetSolid(bool)                                                            { panic(noHost) }
func hostSetPrompt(string)                                                         { panic(noHost) }
func hostSay(string, float64)                                                      { panic(noHost) }
func hostNoise(string, float64, float64, float64, float64)                         { panic(noHost) }
func hostSend(uint32, string, string, string)                                      { panic(noHost) }
func hostEmit(string, string)                                                      { panic(noHost) }
