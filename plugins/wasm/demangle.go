package wasm

import (
	"cmp"
	"strconv"
	"strings"
)

// demangle turns a Rust symbol such as _ZN5guard4walk17h0123456789abcdefE into
// guard::walk. Any other name is returned as it is.
func demangle(symbol string) string {
	if path, ok := strings.CutPrefix(symbol, "_R"); ok {
		return cmp.Or(demangleV0(path), symbol)
	}
	rest, ok := strings.CutPrefix(symbol, "_ZN")
	var parts []string
	for ok && !strings.HasPrefix(rest, "E") {
		name := strings.TrimLeft(rest, "0123456789")
		length, err := strconv.Atoi(rest[:len(rest)-len(name)])
		if ok = err == nil && length <= len(name); ok {
			parts, rest = append(parts, name[:length]), name[length:]
		}
	}
	const hashLength = 17
	if !ok || len(parts) < 2 || len(parts[len(parts)-1]) != hashLength {
		return symbol
	}
	return strings.NewReplacer("_$LT$", "<", "$LT$", "<", "$GT$", ">", "$u20$", " ", "$RF$", "&", "$C$", ",",
		"_$u7b$", "{", "$u7b$", "{", "$u7d$", "}", "..", "::").Replace(strings.Join(parts[:len(parts)-1], "::"))
}

// demangleV0 joins the names in a symbol of Rust's newer form, up to the crate that
// ends it. That is not its exact path, but it says which function is meant.
func demangleV0(rest string) string {
	var parts []string
	for rest != "" {
		name := strings.TrimLeft(rest, "0123456789")
		length, err := strconv.Atoi(rest[:len(rest)-len(name)])
		switch name = strings.TrimPrefix(name, "_"); {
		case err == nil && length <= len(name):
			parts, rest = append(parts, cmp.Or(name[:length], "{closure}")), name[length:]
		case rest[0] == 'N': // and the letter of a namespace
			rest = rest[min(2, len(rest)):]
		case rest[0] == 's' || rest[0] == 'B': // a hash or a reference back
			_, rest, _ = strings.Cut(rest, "_")
		case rest[0] == 'C' && len(parts) > 0 && !strings.Contains(rest, "N"):
			rest = ""
		default:
			rest = rest[1:]
		}
	}
	return strings.Join(parts, "::")
}
