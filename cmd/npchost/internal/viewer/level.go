package viewer

import (
	"context"
	"errors"
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/viewer/floorplan"
	"github.com/npchost/npchost/host"
)

// The bits of a cell. page/level.js has the same.
const (
	cellSolid byte = 1 << iota
	cellOpaque
	cellDeep
	cellShallow
	cellRough
	cellCover
	cellElsewhere
	cellNothing
)

type levelReply struct {
	Run          int    `json:"run"`
	Title        string `json:"title"`
	TickRate     int    `json:"tick_rate"`
	Recorded     bool   `json:"recorded"`
	PlaybackOnly bool   `json:"playback_only"`
	Live         bool   `json:"live"`
	RecordedEnd  int    `json:"recorded_end"`
	// CanLeave means that there is a scene behind the recording, and CanUndo that an earlier run is kept.
	CanLeave  bool   `json:"can_leave"`
	CanUndo   bool   `json:"can_undo"`
	HowToMend string `json:"how_to_mend"`

	Columns  int       `json:"columns"`
	Rows     int       `json:"rows"`
	CellSize float64   `json:"cell_size"`
	Origin   geom.Vec3 `json:"origin"`
	// A grid has terrain. A mesh has Floors, and the page asks for the terrain of each.
	terrain
	Floors []floorplan.Floor `json:"floors,omitzero"`

	Links    []link             `json:"links,omitzero"`
	Warnings []protocol.Problem `json:"warnings,omitzero"`
}

type terrain struct {
	Cells []byte `json:"cells,omitzero"`
	// Heights runs from 0 at Lowest to 255 at Highest, and is empty for flat ground.
	Heights []byte  `json:"heights,omitzero"`
	Lowest  float64 `json:"lowest"`
	Highest float64 `json:"highest"`
}

func (v *Viewer) level(_ context.Context, request protocol.Request) (any, error) {
	if err := request.Decode(&protocol.Header{}); err != nil {
		return nil, err
	}
	r := v.run
	reply := &levelReply{
		Run: v.runs, Title: r.title, TickRate: r.past.rate, Recorded: r.recording != nil, PlaybackOnly: r.world == nil || v.isLive, Live: v.isLive,
		RecordedEnd: r.recordedEnd, CanLeave: r.recording != nil && v.latest != nil, CanUndo: v.left != nil, HowToMend: v.howToMend(),
		Warnings: protocol.Problems(errors.Join(r.warnings...)),
	}
	b, err := v.building()
	if err != nil {
		return nil, err
	}
	level := r.origin.Config().Level
	if b != nil {
		reply.setLayout(b.Layout())
		reply.Floors = b.Floors
	} else {
		reply.setGrid(level)
	}
	reply.Links, err = linksOf(level)
	return reply, err
}

func (l *levelReply) setLayout(layout geom.Layout) {
	l.Columns, l.Rows, l.CellSize, l.Origin = layout.Columns, layout.Rows, layout.CellSize, layout.Origin
}

func (l *levelReply) setGrid(level *host.Level) {
	layout, rules := level.Layout(), level.Rules()
	l.setLayout(layout)
	l.Cells = make([]byte, l.Columns*l.Rows)
	lowest, highest := math.Inf(1), math.Inf(-1)
	for i := range l.Cells {
		cell := level.Cell(i%l.Columns, i/l.Columns)
		l.Cells[i] = bitsOf(cell, rules.WaterLevel-cell.Height, rules.MaxWade)
		if l.Cells[i]&cellDeep == 0 {
			lowest, highest = min(lowest, cell.Height), max(highest, cell.Height)
		}
	}
	if lowest >= highest {
		return
	}
	l.Lowest, l.Highest, l.Heights = lowest, highest, make([]byte, len(l.Cells))
	for i := range l.Heights {
		height := level.Cell(i%l.Columns, i/l.Columns).Height
		l.Heights[i] = byte(math.Round(max(height-lowest, 0) / (highest - lowest) * 255))
	}
}

func bitsOf(cell host.Cell, depth, maxWade float64) byte {
	when := func(is bool, bit byte) byte {
		if is {
			return bit
		}
		return 0
	}
	return when(cell.Solid, cellSolid) | when(cell.Opaque, cellOpaque) | when(depth > maxWade, cellDeep) |
		when(depth > 0, cellShallow) | when(cell.Cost > 1, cellRough) | when(cell.Cover > 0, cellCover)
}
