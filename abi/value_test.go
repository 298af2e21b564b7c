package abi_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

func parsed(t *testing.T, text string) (v abi.Value) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

// wantError checks that err holds a text, or is nil if the text is empty.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func randomValue(r *geom.Rand, depth int) abi.Value {
	word := func() string { return []string{"", "a", "b", "<é>", "\x00\n"}[r.IntN(5)] }
	if depth == 0 || r.IntN(3) == 0 {
		return []abi.Value{{}, abi.Bool(r.IntN(2) == 0), abi.Number(r.Between(-1e9, 1e9)), abi.String(word())}[r.IntN(4)]
	}
	var items []abi.Value
	fields := map[string]abi.Value{}
	for range r.IntN(5) {
		item := randomValue(r, depth-1)
		items, fields[word()] = append(items, item), item
	}
	return []abi.Value{abi.List(items...), abi.Table(fields)}[r.IntN(2)]
}

func TestValueRoundTrips(t *testing.T) {
	r, previous := geom.Rand(1), abi.Value{}
	for range 2000 {
		v := randomValue(&r, 3)
		data := v.Append(nil)
		decoded, err := abi.DecodeValue(data)
		converted, _ := abi.ValueOf(v.Any())
		if err != nil || len(data) != v.EncodedSize() || !decoded.Equal(v) || !converted.Equal(v) || !parsed(t, v.String()).Equal(v) {
			t.Fatalf("%v came back as %v and %v: %v", v, decoded, converted, err)
		}
		if v.Equal(previous) != (v.String() == previous.String()) {
			t.Fatalf("Equal is wrong about %v and %v", v, previous)
		}
		if cut := 1 + r.IntN(len(data)); cut < len(data) {
			_, err := abi.DecodeValue(data[:cut])
			wantError(t, err, "cut short")
		}
		previous = v
	}
}

const sampleEncoding = "\x05\x02\x00\x00\x00" +
	"\x01\x00\x00\x00a" + "\x04\x03\x00\x00\x00" + "\x00" + "\x01\x01" + "\x02\x00\x00\x00\x00\x00\x00\xf8\x3f" +
	"\x01\x00\x00\x00b" + "\x03\x02\x00\x00\x00hi"

func TestEncodingIsAsDocumented(t *testing.T) {
	if got := parsed(t, `{"b": "hi", "a": [null, true, 1.5], "c": null}`).Append(nil); string(got) != sampleEncoding {
		t.Errorf("got %q", got)
	}
}

func TestDecodeValueRefusesDamage(t *testing.T) {
	for data, want := range map[string]string{
		"":                     "",
		"\x09":                 "unknown type tag 9",
		"\x00\x00":             "1 bytes left over",
		"\x04\xff\xff\xff\xff": "cut short",
		"\x05\x02\x00\x00\x00\x01\x00\x00\x00k\x00\x01\x00\x00\x00k\x00": `key "k" twice`,
		strings.Repeat("\x04\x01\x00\x00\x00", 3000) + "\x00":            "nested deeper",
	} {
		_, err := abi.DecodeValue([]byte(data))
		wantError(t, err, want)
	}
}

func TestValueLimits(t *testing.T) {
	nested := func(depth int, v abi.Value) abi.Value {
		for range depth {
			v = abi.List(v)
		}
		return v
	}
	for _, c := range []struct {
		v    abi.Value
		want string
	}{
		{nested(abi.MaxDataDepth, abi.Number(1)), ""},
		{nested(abi.MaxDataDepth, abi.List()), "nested deeper"},
		{abi.String(strings.Repeat("x", abi.MaxDataBytes-5)), ""},
		{abi.String(strings.Repeat("x", abi.MaxDataBytes-4)), "larger than"},
		{abi.Number(math.Inf(1)), "NaN or infinite"},
		{nested(3, abi.Number(math.NaN())), "NaN or infinite"},
	} {
		wantError(t, c.v.Check(), c.want)
		_, err := abi.DecodeValue(c.v.Append(nil))
		wantError(t, err, c.want)
	}
	doubled := abi.Number(1)
	for range 100 {
		doubled = abi.List(doubled, doubled)
	}
	wantError(t, doubled.Check(), "larger than")
}

func FuzzDecodeValue(f *testing.F) {
	f.Add([]byte(sampleEncoding))
	f.Add([]byte("\x04\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := abi.DecodeValue(data)
		if err != nil {
			return
		}
		encoded := v.Append(nil)
		again, err := abi.DecodeValue(encoded)
		if err != nil || !again.Equal(v) || !bytes.Equal(again.Append(nil), encoded) || len(encoded) != v.EncodedSize() {
			t.Errorf("%v came back as %v: %v", v, again, err)
		}
	})
}

func TestValueOf(t *testing.T) {
	v, err := abi.ValueOf(map[string]any{"n": []int8{1, -2}, "u": uint(3), "at": geom.XZ(4, 5), "v": abi.Bool(true), "none": nil})
	if want := `{"at":{"x":4,"y":0,"z":5},"n":[1,-2],"u":3,"v":true}`; err != nil || v.String() != want {
		t.Errorf("got %v, %v", v, err)
	}
	cycle := map[string]any{}
	cycle["a"], cycle["b"] = cycle, cycle
	_, err = abi.ValueOf(cycle)
	wantError(t, err, "nested deeper")
	_, err = abi.ValueOf([]any{map[int]int{}})
	wantError(t, err, "map[int]int is not")
}

func TestWholeNumbersThatWouldBeRoundedAreRefused(t *testing.T) {
	type steamID uint64
	for _, given := range []any{int64(1<<53 + 1), int64(-(1<<53 + 1)), int64(math.MinInt64), steamID(76561198000000000), map[string]any{"id": []uint64{math.MaxUint64}}} {
		if _, err := abi.ValueOf(given); err == nil || !strings.Contains(err.Error(), "send it as a string") {
			t.Errorf("%v gives the error %v", given, err)
		}
	}
	for _, text := range []string{"9007199254740993", "-9007199254740994", `{"id": [76561198000000000]}`, strings.Repeat("9", 400)} {
		if err := json.Unmarshal([]byte(text), new(abi.Value)); err == nil || !strings.Contains(err.Error(), "send it as a string") {
			t.Errorf("%s gives the error %v", text, err)
		}
	}
	for _, given := range []any{int64(1 << 53), int64(-(1 << 53)), uint64(1 << 53), 1e300, 1e18, -7.6561198e16, float64(1<<53 + 2), "76561198000000001"} {
		value, err := abi.ValueOf(given)
		var fromJSON abi.Value
		err = errors.Join(err, json.Unmarshal([]byte(value.String()), &fromJSON))
		if saved, _ := abi.DecodeValue(value.Append(nil)); err != nil || !fromJSON.Equal(value) || !saved.Equal(value) {
			t.Errorf("%v comes back as %v and %v, with the error %v", given, fromJSON, saved, err)
		}
	}
}

func TestReadingAsAnotherKindGivesZero(t *testing.T) {
	yes, one, list := abi.Bool(true), abi.Number(1), abi.List(abi.Number(1))
	if yes.Number() != 0 || one.Bool() || one.Text() != "" || one.Len() != 0 || yes.Equal(one) {
		t.Error("a boolean and a number are confused")
	}
	if !list.Get("x").IsNil() || !list.Index(-1).IsNil() || !list.Index(1).IsNil() || !one.Index(0).IsNil() {
		t.Error("a missing part is not nil")
	}
}

func TestListCopiesItsItems(t *testing.T) {
	items := []abi.Value{abi.Number(1)}
	list := abi.List(items...)
	items[0] = abi.Number(2)
	if list.String() != "[1]" {
		t.Errorf("the list became %v", list)
	}
}
