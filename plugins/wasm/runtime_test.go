package wasm

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/npchost/npchost/abi"
	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

func increment(address int) string {
	return w.Const(address) + w.Const(address) + w.Load + w.Const(1) + w.Add + w.Store
}

func counted(b abi.Brain, offset int) uint32 { return b.(*brain).memory.u32(offset) }

func TestAFaultKeepsTheMemoryAndRestartsTheGuest(t *testing.T) {
	// It counts in the NPC's memory and in the guest's, and then asks the host for something.
	b := parts{
		funcs:  []w.Func{imported(hostModule, "stop")},
		handle: increment(memoryAt) + increment(freeAt) + w.Const(memoryAt+4) + w.Const(freeAt) + w.Load + w.Store + w.Call(1) + w.Call(1),
	}.brain(Limits{})
	must(b.Handle(newFakeNPC(), tick))
	failing := &fakeNPC{err: errors.New("too many commands")}
	result, err := b.Handle(failing, tick)
	wantError(t, err, "in npchost_handle: too many commands")
	if len(failing.take()) != 1 || counted(b, 0) != 1 || result.Spent == 0 || result.Budget != 1_000_000 {
		t.Errorf("after a fault: %v, %+v", b.Inspect(), result)
	}
	must(b.Handle(newFakeNPC(), tick))
	if counted(b, 0) != 2 || counted(b, 4) != 1 {
		t.Errorf("after a restart: %v", b.Inspect())
	}
}

func TestSavedMemory(t *testing.T) {
	sized := func(size int) (abi.Instance, *abi.Params) {
		p := must(compileBytes(New(Options{}), parts{handle: increment(memoryAt), frame: []int{32, eventAt, entityAt, dataAt, memoryAt, size, 0, 0}}.bytes()))
		return must(p.NewInstance(abi.InstanceOptions{})), must(p.Manifest().Bind(abi.Value{}))
	}
	instance, params := sized(4)
	empty := instance.Footprint()
	b, other := must(instance.NewBrain(params, nil)), must(instance.NewBrain(params, nil))
	must(b.Handle(newFakeNPC(), tick))
	must(b.Handle(newFakeNPC(), tick))
	must(other.Handle(newFakeNPC(), tick))
	saved := must(b.Memory(nil))
	for size, want := range map[int]string{2: "0200", 4: "02000000", 6: "020000000000"} {
		instance, params := sized(size)
		if got := must(instance.NewBrain(params, saved)).Inspect().Get("bytes").Text(); got != want {
			t.Errorf("restored as %s, want %s", got, want)
		}
	}
	for _, bad := range [][]byte{{}, saved[1:], saved[:6], saved[:len(saved)-1], append(slices.Clone(saved), 0), []byte(namelessTag + w.Words(5) + "four")} {
		_, err := instance.NewBrain(params, bad)
		wantError(t, err, "memory")
	}
	b.Release()
	b.Release()
	if got := instance.Footprint(); empty != 65536 || got != empty+4 || counted(other, 0) != 1 {
		t.Errorf("footprints are %d and %d, and the other NPC has %v", empty, got, other.Inspect())
	}
	must(0, instance.Close())
	_, err := other.Handle(newFakeNPC(), tick)
	wantError(t, err, "closed")
}

func TestPrintingGoesToTheLog(t *testing.T) {
	const text = "one\r\n\x1b[2Jtwo\nrest"
	write := w.Const(1) + w.Const(freeAt) + w.Const(1) + w.Const(0) + w.Call(1) + w.Drop
	p := must(compileBytes(New(Options{}), parts{
		funcs: []w.Func{imported(wasiModule, "fd_write")}, describe: write, handle: write, data: w.Words(freeAt+8, len(text)) + text,
	}.bytes()))
	starting, npc := newFakeNPC(), newFakeNPC()
	instance := must(p.NewInstance(abi.InstanceOptions{Log: starting.Log}))
	must(must(instance.NewBrain(must(p.Manifest().Bind(abi.Value{})), nil)).Handle(npc, tick))
	want := []string{"log one", `log \x1b[2Jtwo`, "log rest"}
	if !slices.Equal(starting.calls, want) || !slices.Equal(npc.calls, want) {
		t.Errorf("got %q and %q", starting.calls, npc.calls)
	}
}

// The same figures must come out on every processor.
func TestFuelAndNaNsArePortable(t *testing.T) {
	store := func(offset int, value string) string { return w.Const(memoryAt+offset) + value + "\x39\x03\x00" }
	b := parts{
		funcs:  []w.Func{imported(hostModule, "math")},
		handle: store(0, w.Float(-1)+"\x9f"+w.Float(1)+"\xa0") + store(8, w.Const(7)+w.Float(-1)+w.Float(0)+w.Call(1)),
	}.brain(Limits{})
	result := must(b.Handle(newFakeNPC(), tick))
	if got := b.Inspect().Get("bytes").Text(); got != strings.Repeat("000000000000f87f", 2) || result.Spent != 189 {
		t.Errorf("got %s for %d fuel", got, result.Spent)
	}
}

// The guest spins until a collection has finished, which needs it to pause.
func TestASpinningGuestLetsTheCollectorRun(t *testing.T) {
	b := parts{
		funcs:  []w.Func{imported(hostModule, "stop")},
		handle: w.Call(1) + w.Loop + w.Const(freeAt) + w.Load + w.BrIf(0) + w.End, data: "\x01",
	}.brain(Limits{Fuel: 1 << 36})
	memory := b.(*brain).instance.guest.memory.bytes
	_, err := b.Handle(onStop{newFakeNPC(), func() {
		runtime.GC()
		runtime.GC()
		memory[freeAt] = 0
	}}, tick)
	if err != nil {
		t.Error(err)
	}
}

// onStop starts a goroutine when it is told to stop.
type onStop struct {
	*fakeNPC
	start func()
}

func (n onStop) Stop() { go n.start() }

func TestWorldsShareAPluginAcrossGoroutines(t *testing.T) {
	r := New(Options{})
	shared := must(compileBytes(r, committedGuard()))
	want := randomStory(shared, 1)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			again := must(compileBytes(r, committedGuard()))
			if again.(*plugin).code != shared.(*plugin).code || !slices.Equal(randomStory(again, 1), want) {
				t.Error("a world differs")
			}
		})
	}
	group.Wait()
	must(0, r.Close())
	_, err := compileBytes(r, committedGuard())
	wantError(t, err, "closed")
	if !slices.Equal(randomStory(shared, 1), want) {
		t.Error("closing the runtime changed a plugin")
	}
}

func TestDroppedPluginsAreFreed(t *testing.T) {
	r := New(Options{})
	kept := newBrain(must(compileBytes(r, parts{}.bytes())), nil)
	for i := range 10 {
		newBrain(must(compileBytes(r, parts{data: fmt.Sprint(i)}.bytes())), nil)
	}
	for live, tries := 0, 0; live != 1; tries++ {
		if tries == 1000 {
			t.Fatalf("%d modules are still held", live)
		}
		runtime.GC()
		time.Sleep(time.Millisecond)
		r.mutex.Lock()
		live = len(r.live)
		r.mutex.Unlock()
	}
	must(kept.Handle(newFakeNPC(), tick))
}

func cacheable(state int) []byte {
	return parts{handle: w.Const(state) + w.Return, edit: func(m *w.Module) {
		m.Data = append(m.Data, "\x01"+w.Sized(strings.Repeat("x", minCachedModule)))
	}}.bytes()
}

func loadThroughCache(t *testing.T, dir string) {
	plugin, err := compileBytes(New(Options{CacheDir: dir}), cacheable(2))
	if err != nil || must(newBrain(plugin, nil).Handle(newFakeNPC(), tick)).Next != "other" {
		t.Errorf("the plugin is wrong: %v", err)
	}
}

func TestDiskCache(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a [new] folder")
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() { loadThroughCache(t, dir) })
	}
	group.Wait()
	entries := must(os.ReadDir(dir))
	if len(entries) != 1 {
		t.Fatalf("the cache holds %v", entries)
	}
	entry := filepath.Join(dir, entries[0].Name())
	whole, before := must(os.ReadFile(entry)), must(os.Stat(entry))
	if loadThroughCache(t, dir); !os.SameFile(before, must(os.Stat(entry))) {
		t.Error("a whole entry was not used")
	}

	otherDir := t.TempDir()
	must(compileBytes(New(Options{CacheDir: otherDir}), cacheable(1)))
	damaged := [][]byte{{}, whole[:len(whole)/2], must(os.ReadFile(filepath.Join(otherDir, must(os.ReadDir(otherDir))[0].Name())))}
	for i := 0; i < len(whole); i += len(whole) / 12 {
		damaged = append(damaged, slices.Concat(whole[:i], []byte{^whole[i]}, whole[i+1:]))
	}
	for i, content := range damaged {
		must(0, os.WriteFile(entry, content, 0o600))
		if loadThroughCache(t, dir); !bytes.Equal(must(os.ReadFile(entry)), whole) {
			t.Errorf("damaged entry %d was not replaced", i)
		}
	}

	loadThroughCache(t, entry) // a file, so not even root can write in it
	must(0, os.Remove(entry))
	must(0, os.Mkdir(entry, 0o500))
	loadThroughCache(t, dir)
}

func TestAModulesLineageIsItsOwnIdentity(t *testing.T) {
	files := fstest.MapFS{"plugins/wolf.wasm": {Data: parts{}.bytes()}}
	for want, source := range map[string]abi.Source{"pack/wolf": {Owner: "pack"}, "pack/grey": {Owner: "pack", Name: "grey"}, "": {}} {
		source.FS, source.File = files, "plugins/wolf.wasm"
		if got := must(New(Options{}).Compile(source)).Manifest().Lineage; !slices.Equal(got, []string{want}) {
			t.Errorf("the lineage is %q, want %q", got, want)
		}
	}
}

func TestADeclarationMayBoundByTheLargestInteger(t *testing.T) {
	p := must(compileBytes(New(Options{}), declaring(`{"state": "a"}`, `{"param": "n", "type": "integer", "max": 9223372036854775807}`)))
	if got := p.Manifest().Params[0].Max.Number(); got != 1<<63 {
		t.Errorf("the bound is %v", got)
	}
}

func TestRustNamesAreReadable(t *testing.T) {
	for symbol, want := range map[string]string{
		"_ZN5guard9take_lead17h59e21e5e20e2ce38E":   "guard::take_lead",
		"_RNvNtCs3O6bguQwcd4_4core9panicking5panic": "core::panicking::panic",
		"_RNvB_1a": "_RNvB_1a", "_RIB_B_E": "_RIB_B_E", // these refer to themselves
		"_ZN99cut": "_ZN99cut", "_RN": "_RN", "main.walk": "main.walk",
	} {
		if got := readableName(symbol); got != want {
			t.Errorf("%s is %s, want %s", symbol, got, want)
		}
	}
}
