// Package replay records a run in one self-contained file, plays it back, verifies
// it, and finds where changed behaviours first act differently.
package replay

import (
	"encoding/json"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// A recording is this mark and the format's version as a little-endian uint32, then its
// parts. Each is a gzip member, guarded by its own checksum, that holds lines of JSON: the
// first a header, and the rest entries. So a file that stops early is good up to its last
// whole part.
const (
	mark        = "NPCHRECD"
	version     = 2
	prefixBytes = len(mark) + 4
)

// checkEvery is the most ticks between two hashes, and poseEvery the ticks between poses.
// Either on each tick would cost more than the tick.
const (
	checkEvery = 60
	poseEvery  = 6
)

type header struct {
	Revision int    `json:"revision"`
	TickRate int    `json:"tick_rate"`
	Limits   limits `json:"limits"`
	// Start is the tick before the first frame, and Hash that of the world then.
	Start int    `json:"start"`
	Hash  string `json:"hash"`
	// Save is the world at Start, unless that is the scene's own start.
	Save []byte `json:"save,omitzero"`
}

// entry is a scene, the end, or else the frame of the next tick.
type entry struct {
	Scene *packedScene `json:"scene,omitzero"`
	End   bool         `json:"end,omitzero"`

	// Applied holds each list of inputs that was applied since the last tick. The end has it too.
	Applied []host.Inputs `json:"applied,omitzero"`
	// Reload means that the next scene took over before the inputs.
	Reload bool              `json:"reload,omitzero"`
	Inputs host.Inputs       `json:"inputs,omitzero"`
	Events []json.RawMessage `json:"events,omitzero"`
	Poses  []Pose            `json:"poses,omitzero"`
	// Hash is on the last frame of each part, and on the end.
	Hash string `json:"hash,omitzero"`
}

func (e *entry) isFrame() bool { return e.Scene == nil && !e.End }

// Pose is where a body was, to the centimetre and degree.
type Pose struct {
	Name   string    `json:"name"`
	At     geom.Vec3 `json:"at"`
	Facing float64   `json:"facing"`
}
