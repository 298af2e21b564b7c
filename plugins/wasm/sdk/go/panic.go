package npc

import (
	"runtime"
	"strconv"
	"strings"
)

// registeredAt is where [Register] was called, which tells the author's folder.
var registeredAt [1]uintptr

// reportPanic ends a call that panics with the innermost of the author's lines.
func reportPanic() {
	var message string
	switch cause := recover().(type) {
	case nil:
		return
	case error:
		message = cause.Error()
	case string:
		message = cause
	default:
		panic(cause) // the runtime can print it
	}
	hostFail(authorsLine() + "panic: " + message)
}

func folderOf(file string) string { return file[:strings.LastIndexByte(file, '/')+1] }

// authorsLine names a file from the plugin's folder, so that a fault holds no folder of the author's machine.
func authorsLine() string {
	var calls [64]uintptr
	frames := runtime.CallersFrames(calls[:runtime.Callers(1, calls[:])])
	registered, _ := runtime.CallersFrames(registeredAt[:]).Next()
	own, more := frames.Next()
	for more {
		var frame runtime.Frame
		frame, more = frames.Next()
		if file, isInside := strings.CutPrefix(frame.File, folderOf(registered.File)); isInside && folderOf(frame.File) != folderOf(own.File) {
			return file + ":" + strconv.Itoa(frame.Line) + ": in " + frame.Function + ": "
		}
	}
	return ""
}
