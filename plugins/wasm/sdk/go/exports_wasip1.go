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
