package abi

import "strings"

// A timer or a watch that belongs to one extension of a behaviour has a name such as
// "extend(mod/guard):shout": the extension's label, a colon, and the extension's name for it.
const labelStart, labelEnd = "extend(", ")"

// OwnerLabel returns the label of an extension.
func OwnerLabel(extension string) string {
	return labelStart + strings.ReplaceAll(extension, labelEnd, "") + labelEnd
}

// SplitOwned takes the label off a timer's or a watch's name. The label is "" if it has none.
func SplitOwned(owned string) (label, name string) {
	if strings.HasPrefix(owned, labelStart) {
		if start, name, found := strings.Cut(owned, labelEnd+":"); found {
			return owned[:len(start)+len(labelEnd)], name
		}
	}
	return "", owned
}
