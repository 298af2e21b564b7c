package vm

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"
)

// Follower is told which blocks of code a VM runs.
type Follower struct {
	// Blocks gives for each instruction of a function the block that it begins, or -1.
	Blocks map[*lua.FunctionProto][]int32
	Ran    func(block int)
}

// follower is a meter that also reads where the interpreter is. The interpreter's own way
// to ask allocates, which for each instruction would be many times slower than running it.
type follower struct {
	*meter
	*Follower
	frame        reflect.Value // the interpreter's pointer to its current frame
	function, pc int           // fields of a frame

	running *Function
	blocks  []int32 // of the running function
}

func newFollower(plain *meter, to *Follower) *follower {
	frame := reflect.ValueOf(plain.m.L).Elem().FieldByName("currentFrame")
	field := func(name string) int {
		found, _ := frame.Type().Elem().FieldByName(name)
		return found.Index[0]
	}
	return &follower{meter: plain, Follower: to, frame: frame, function: field("Fn"), pc: field("Pc")}
}

func (f *follower) Done() <-chan struct{} {
	frame := f.frame.Elem()
	if fn := (*Function)(frame.Field(f.function).UnsafePointer()); fn != f.running {
		f.running, f.blocks = fn, f.Blocks[fn.Proto]
	}
	if pc := int(frame.Field(f.pc).Int()) - 1; pc < len(f.blocks) && f.blocks[pc] >= 0 { // a sequence's entry has no blocks
		f.Ran(int(f.blocks[pc]))
	}
	return f.meter.Done()
}
