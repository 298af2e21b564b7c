package wasm

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

func TestEverySDKCarriesFieldsByName(t *testing.T) {
	for _, from := range languages {
		for _, to := range languages {
			t.Run(from+" to "+to, func(t *testing.T) {
				before := newBrain(keeperIn(t, from), nil)
				must(before.Handle(newFakeNPC(), &abi.Event{Kind: abi.Signal}))
				after := restored(keeperIn(t, to), before, nil)
				m := after.Inspect()
				gold := map[string]float64{"go": 500, "assemblyscript": 500, "c": 200, "rust": 120}[from]
				if to == "c" {
					gold = min(gold, 255)
				}
				got := []float64{
					math.Floor(m.Get("gold").Number()), m.Get("stats.level").Number(), m.Get("home").Get("z").Number() + m.Get("home.z").Number(),
					m.Get("bag.id").Index(1).Number(), m.Get("bag.count").Index(1).Number(), m.Get("grid").Index(1).Index(1).Number(),
				}
				want := []float64{gold, 9, 3, 11, 21, 12}
				if from == "assemblyscript" || to == "assemblyscript" { // which has no grid
					want[5] = 0
				}
				if !slices.Equal(got, want) || from != to && m.Get("hp").Number()+m.Get("fame").Number() != 0 {
					t.Errorf("%v became %v", before.Inspect(), m)
				}
				if back := restored(keeperIn(t, from), after, nil); !back.Inspect().Equal(before.Inspect()) {
					t.Errorf("%v came back as %v", before.Inspect(), back.Inspect())
				}
			})
		}
	}
}

// shaped returns a layout from members such as "gold:u32", "marks:u8*3", or "4" for bytes with no name.
func shaped(members string) *layout {
	var fields []field
	size := 0
	for member := range strings.FieldsSeq(members) {
		name, rest, named := strings.Cut(member, ":")
		if !named {
			size += int(member[0] - '0')
			continue
		}
		typeName, count, isArray := strings.Cut(rest, "*")
		f := field{name: name, offset: size}
		f.fieldType, _ = fieldTypeNamed(typeName)
		if isArray {
			f.arrays = []array{{int(count[0] - '0'), f.size()}}
		}
		fields, size = append(fields, f), int(f.end())
	}
	return must(newLayout(size, fields))
}

// through carries versions to a layout by way of their saved form.
func through(versions []version, to *layout) []version {
	saved := []byte(memoryTag)
	for _, v := range versions {
		saved = v.append(saved)
	}
	next := version{to, make(record, to.size)}
	return append([]version{next}, carry(must(layoutCache{}.decode(saved)), next)...)
}

func TestMemoryThroughVersions(t *testing.T) {
	// Each step is a layout and its bytes. Those of the first, and any after "=", are written.
	for name, steps := range map[string][]string{
		"added in front":         {"hp:u8 gold:u8|ab", "new:u8 hp:u8 gold:u8|.ab"},
		"dropped and wanted":     {"hp:u8 gold:u8|ab", "gold:u8|b=c", "new:u8 gold:u8|.c", "hp:u8 gold:u8|ac"},
		"replaced in its place":  {"hp:u8 gold:u8|ab", "new:u8 gold:u8|.b"},
		"array cut and regrown":  {"a:u8*4|abcd", "a:u8*2|ab=xy", "a:u8*5|xycd."},
		"narrowed":               {"n:u16|ab", "n:u8|\xff", "other:u8|.", "n:u32|ab.."},
		"narrowed, then changed": {"n:u16|ab", "n:u8|\xff=c", "n:u16|c."},
		"narrowed, then zeroed":  {"n:u16|ab", "n:u8|\xff=.", "other:u8|.", "n:u16|.."},
		"no names":               {"4|abcd", "2|ab=xy", "4|xycd", "6|xycd.."},
		"names gained":           {"4|abcd", "hp:u8 gold:u8 2|abcd", "gold:u8 hp:u8 2|bacd", "gold:u8 hp:u8 more:u16|bacd"},
		"names lost":             {"hp:u8 bag:u8*3|abcd", "hp:u8 3|abcd=wxyz", "hp:u8 bag:u8*3|wxyz"},
		"unnamed bytes shift":    {"gold:u8 2|abc", "new:u8 gold:u8 2|.abc", "new:u8 gold:u8 last:u8 2|.a.bc"},
		"unnamed after an array": {"a:u8*1 2|abc", "a:u8*2 3|a.bc."},
		"garbage in padding":     {"a:u32 b:u8 3|aaaabxyz", "a:u32 b:u8 c:u8 2|aaaab.yz"},
		"a tail finds no field":  {"2|ab", "a:u8|a", "c:u8 a:u8|.a"},
	} {
		var versions []version
		for i, step := range steps {
			members, content, _ := strings.Cut(strings.ReplaceAll(step, ".", "\x00"), "|")
			want, written, _ := strings.Cut(content, "=")
			if i == 0 {
				versions = []version{{shaped(members), record(want)}}
			}
			versions = through(versions, shaped(members))
			if got := string(versions[0].record); got != want {
				t.Errorf("%s: as %s it is %q, want %q", name, members, got, want)
			}
			copy(versions[0].record, written)
		}
	}
}

func TestNumbersConvertToTheNearest(t *testing.T) {
	for _, c := range []struct {
		from fieldType
		bits uint64
		to   fieldType
		want any
	}{
		{i8Field, 0x80, i64Field, int64(-128)}, {i64Field, 1 << 63, i8Field, int64(-128)}, {i32Field, 0xffffffff, u16Field, uint64(0)},
		{u64Field, math.MaxUint64, i64Field, int64(math.MaxInt64)}, {u64Field, 1<<60 + 1, i64Field, int64(1<<60 + 1)},
		{f64Field, math.Float64bits(-2.5), i16Field, int64(-3)}, {f64Field, math.Float64bits(1e300), u64Field, uint64(math.MaxUint64)},
		{f64Field, canonicalNaN, i32Field, int64(0)}, {f64Field, math.Float64bits(-1e300), f32Field, -float64(math.MaxFloat32)},
		{i16Field, 0xfffe, f32Field, -2.0}, {u32Field, 256, boolField, uint64(1)}, {boolField, 1, f64Field, 1.0},
	} {
		if got := c.to.number(c.from.convert(c.bits, c.to)); got != c.want {
			t.Errorf("the %s %#x is the %s %v, want %v", fieldTypeNames[c.from], c.bits, fieldTypeNames[c.to], got, c.want)
		}
	}
}

// Whatever versions come between, each field reads as what was last written to it.
func TestNoValueIsEverLost(t *testing.T) {
	type written struct {
		fieldType
		bits uint64
	}
	for seed := range uint64(300) {
		r := geom.NewRand(seed, "versions")
		versions, truth := []version{{shaped(""), nil}}, map[string]written{}
		for step := range 12 {
			var members []string
			for _, name := range []string{"a", "b", "c", "d"}[r.IntN(2):] {
				if r.IntN(3) > 0 {
					members = slices.Insert(members, r.IntN(len(members)+1), fmt.Sprintf("%s:%s*%d", name, fieldTypeNames[r.IntN(int(pointField))], r.IntN(4)))
				}
			}
			versions = through(versions, shaped(strings.Join(members, " ")))
			for _, f := range versions[0].layout.leaves {
				for item := range int(f.items()) {
					key, place := fmt.Sprint(f.name, item), versions[0].record[f.offsetOf(item):]
					got, last := f.load(place), truth[key]
					if want := last.convert(last.bits, f.fieldType); got != want {
						t.Fatalf("seed %d, step %d: %s is %#x in %v, want %#x", seed, step, key, got, members, want)
					}
					if bits := f64Field.convert(math.Float64bits(float64(r.IntN(4000)-1000)/4), f.fieldType); r.IntN(3) == 0 && bits != got {
						f.store(place, bits)
						truth[key] = written{f.fieldType, bits}
					}
				}
			}
		}
	}
}

func TestMemoryInFormat1Loads(t *testing.T) {
	p := must(compileBytes(New(Options{}), must(os.ReadFile("../../host/testdata/v1/guard.wasm"))))
	b := newBrain(p, nil).(*brain)
	for i := range b.memory {
		b.memory[i] = byte(i + 1)
	}
	loaded := must(b.instance.NewBrain(b.params.params, []byte(namelessTag+w.Words(len(b.memory))+string(b.memory))))
	if !bytes.Equal(must(loaded.Memory(nil)), must(b.Memory(nil))) {
		t.Errorf("it remembers %v, want %v", loaded.Inspect(), b.Inspect())
	}
}

func FuzzSavedMemory(f *testing.F) {
	to := shaped("gold:u32 marks:i8*3 2 home:point")
	f.Add([]byte(namelessTag + w.Words(2) + "ab"))
	f.Add(version{shaped("marks:f32*4 3"), make(record, 19)}.append(version{shaped("home.x:u8 gold:u16"), record("abc")}.append([]byte(memoryTag))))
	f.Fuzz(func(t *testing.T, saved []byte) {
		original := slices.Clone(saved)
		versions, err := layoutCache{}.decode(saved)
		if err != nil {
			return
		}
		next := version{to, make(record, to.size)}
		once := append([]version{next}, carry(versions, next)...)
		if again := through(once, to); !bytes.Equal(saved, original) || !bytes.Equal(again[0].record, next.record) || len(again) != len(once) {
			t.Error("loading changed the saved bytes, or loading again changed the memory")
		}
	})
}
