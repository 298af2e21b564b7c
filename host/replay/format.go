// Package replay records a run in one self-contained file, plays it back, verifies
// it, and finds where changed behaviours first act differently.
package replay

import (
	"encoding/json"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// A recording is this mark and the format's version as a little-endian uint32, then
// gzip data, whose checksums guard it. That holds lines of JSON: a header, and a
// frame for each tick.
const (
	mark    = "NPCHRECD"
	version = 1
)

// Limits on reading a recording.
const (
	// MaxBytes is the size of the largest file.
	MaxBytes     = 1 << 30
	maxLineBytes = 512 << 20
)

// checkEvery and poseEvery are in ticks. A hash and everyone's pose on each tick
// would cost more than the tick.
const (
	checkEvery = 60
	poseEvery  = 6
)

type header struct {
	Revision int    `json:"revision"`
	TickRate int    `json:"tick_rate"`
	Limits   limits `json:"limits"`
	// Start is the tick before the first frame, and Ticks the number of frames.
	Start int    `json:"start"`
	Ticks int    `json:"ticks"`
	Hash  string `json:"hash"` // at the end
	// Save is the world at Start, unless that is the scene's own start.
	Save []byte `json:"save,omitzero"`
	// Scenes holds the scene, and then each reload of it.
	Scenes []packedScene `json:"scenes"`
}

// packedScene leaves out the files that are as in the scene before.
type packedScene struct {
	scene.Bundle
	Unchanged []string `json:"unchanged,omitzero"`
}

type frame struct {
	// Reload means that the next of the header's scenes took over before the inputs.
	Reload bool              `json:"reload,omitzero"`
	Inputs host.Inputs       `json:"inputs,omitzero"`
	Events []json.RawMessage `json:"events,omitzero"`
	Poses  []Pose            `json:"poses,omitzero"`
	Hash   string            `json:"hash,omitzero"`
}

// Pose is where a body was, to the centimetre and degree.
type Pose struct {
	Name   string    `json:"name"`
	At     geom.Vec3 `json:"at"`
	Facing float64   `json:"facing"`
}
