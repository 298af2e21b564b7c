package codec

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRecordsReadBackBitForBitAndLeaveOutWhatRepeats(t *testing.T) {
	random, choices := rand.New(rand.NewPCG(1, 1)), []float64{0, math.Copysign(0, -1), 1.8}
	records, count := make([][]float64, 300), 0
	writer := NewWriter(nil)
	for i := range records {
		writer.Record()
		for range random.IntN(80) {
			records[i] = append(records[i], choices[random.IntN(len(choices))])
			writer.Float(&records[i][len(records[i])-1], 0, 2)
			writer.Text(new("x"))
			count++
		}
	}
	if size := len(writer.Data()); size > 8*count {
		t.Errorf("%d numbers and texts take %d bytes", count, size)
	}
	reader := NewReader(writer.Data())
	for i, record := range records {
		reader.Record()
		for j, want := range record {
			number, text := 9.0, ""
			reader.Float(&number, 0, 2)
			if reader.Text(&text); math.Float64bits(number) != math.Float64bits(want) || text != "x" {
				t.Fatalf("record %d has %v and %q in place %d, want %v", i, number, text, j, want)
			}
		}
	}
	if reader.Err() != nil || len(reader.Data()) > 0 {
		t.Errorf("%v, with %d bytes left", reader.Err(), len(reader.Data()))
	}
}
