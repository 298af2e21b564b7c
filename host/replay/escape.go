package replay

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// A payload's strings may hold any bytes, and JSON only text. So a recording writes each
// byte that is not text, or is part of this character, as this character and two hex digits.
const escapeMark = string(utf8.RuneError)

func escape(s string) string {
	if !strings.ContainsRune(s, utf8.RuneError) { // which finds bad bytes too
		return s
	}
	var out []byte
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError {
			size, out = 1, fmt.Appendf(out, "%s%02x", escapeMark, s[0])
		} else {
			out = append(out, s[:size]...)
		}
		s = s[size:]
	}
	return string(out)
}

func unescape(s string) string {
	parts := strings.Split(s, escapeMark)
	for i, part := range parts[1:] {
		if b, err := strconv.ParseUint(part[:min(2, len(part))], 16, 8); err == nil && len(part) >= 2 {
			parts[i+1] = string([]byte{byte(b)}) + part[2:]
		}
	}
	return strings.Join(parts, "")
}

// recode returns a value with each string and key changed.
func recode(v abi.Value, change func(string) string) abi.Value {
	switch v.Kind() {
	case abi.StringKind:
		return abi.String(change(v.Text()))
	case abi.ListKind:
		items := make([]abi.Value, v.Len())
		for i := range items {
			items[i] = recode(v.Index(i), change)
		}
		return abi.List(items...)
	case abi.TableKind:
		fields := make(map[string]abi.Value, v.Len())
		for key, item := range v.Fields() {
			fields[change(key)] = recode(item, change)
		}
		return abi.Table(fields)
	}
	return v
}

func recodeInput(input host.Input, change func(string) string) host.Input {
	switch in := reflect.Indirect(reflect.ValueOf(input)).Interface().(type) {
	case host.Signal:
		in.Data = recode(in.Data, change)
		return in
	case host.NPC:
		in.Params = recode(in.Params, change)
		return in
	case host.Spawn:
		in.Params = recode(in.Params, change)
		return in
	case host.Post:
		in.Data = recode(in.Data, change)
		return in
	case host.Update:
		in.NPC.Params = recode(in.NPC.Params, change)
		return in
	}
	return input
}
