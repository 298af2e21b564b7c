package protocol

import (
	"strconv"
	"testing"
)

func TestThousandthsReadAsStrconvWritesThem(t *testing.T) {
	for n := int64(-12_345); n < 1e11; n += 1 + max(n, 0)/5000 {
		if got, want := string(appendThousandths(nil, n)), strconv.FormatFloat(float64(n)/1000, 'f', -1, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
