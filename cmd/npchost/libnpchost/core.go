package main

/*
#include "core.h"
*/
import "C"

import (
	"runtime"
	"runtime/cgo"
	"unsafe"

	"github.com/npchost/npchost/cmd/npchost/internal/embedded"
	"github.com/npchost/npchost/host"
)

// C reads Go's poses in place, so these fail to compile if the sizes part.
var (
	_ [unsafe.Sizeof(host.Pose{}) - C.sizeof_npchost_pose]struct{}
	_ [C.sizeof_npchost_pose - unsafe.Sizeof(host.Pose{})]struct{}
)

// core is what a call's state stands for.
type core struct {
	host *embedded.Host
	// lent holds what C may read until its next call.
	lent runtime.Pinner
}

//export npchost_core
func npchost_core(call *C.npchost_call) { //nolint:revive // C's name
	if call.state == 0 {
		call.state = C.uintptr_t(cgo.NewHandle(&core{}))
	}
	handle := cgo.Handle(call.state)
	c, text := handle.Value().(*core), unsafe.Slice((*byte)(unsafe.Pointer(call.text)), call.length)
	c.lent.Unpin()
	var reply []byte
	var poses []host.Pose
	switch call.kind {
	case C.NPCHOST_OPEN:
		c.host, reply = embedded.Open(text)
	case C.NPCHOST_REQUEST:
		reply, poses = c.host.Answer(text)
	case C.NPCHOST_CLOSE:
		if c.host != nil {
			c.host.Close()
		}
		handle.Delete()
	}
	call.reply, call.reply_length = (*C.char)(lend(&c.lent, reply)), C.size_t(len(reply))
	call.poses, call.pose_count = (*C.npchost_pose)(lend(&c.lent, poses)), C.size_t(len(poses))
}

func lend[T any](lent *runtime.Pinner, items []T) unsafe.Pointer {
	if len(items) == 0 {
		return nil
	}
	lent.Pin(&items[0])
	return unsafe.Pointer(&items[0])
}
