// Package conformance answers "can I ship this plugin?" with no tests from its author.
package conformance

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/guard"
)

// Reference returns the guard that docs/guard.md defines, in native Go.
func Reference() abi.Plugin { return guard.New() }
