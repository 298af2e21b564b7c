package save

import "errors"

// An export is a save under another mark, whose world holds only sleepers: the memories that one
// NPC has set aside, and last the NPC. So whatever a section holds of an NPC travels with it.
var exportFile = fileKind{mark: "NPCHXPRT", noun: "export"}

// EncodeExport returns the file of an export.
func (w *World) EncodeExport() ([]byte, error) {
	return exportFile.encode(Take(w, w.listed()))
}

// DecodeExport is [Decode] for an export, which has at least one sleeper.
func DecodeExport(data []byte) (*World, error) {
	w, err := exportFile.decode(data)
	if err == nil && (len(w.Sleepers) == 0 || len(w.Entities) > 0) {
		return nil, exportFile.damaged(errors.New("it does not hold one NPC"))
	}
	return w, err
}
