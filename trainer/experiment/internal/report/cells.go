package report

import (
	"fmt"
	"math"
)

// CountCell is a whole number.
func CountCell(count int) Cell { return NumberCell(float64(count), fmt.Sprint(count)) }

// Percent is a share from 0 to 1 in percent, rounded so that 0.743 gives 74.3 and not 74.29999999999999.
func Percent(share float64) float64 { return math.Round(share*1e8) / 1e6 }

// PercentCell is a share, or empty.
func PercentCell(share *float64) Cell { return scaledCell(share, "%.1f") }

// DifferenceCell is PercentCell with a sign.
func DifferenceCell(share *float64) Cell { return scaledCell(share, "%+.1f") }

func scaledCell(share *float64, format string) Cell {
	if share == nil {
		return Cell{}
	}
	return NumberCell(Percent(*share), fmt.Sprintf(format, 100**share))
}

// IntervalCell is two shares, or empty.
func IntervalCell(bounds *[2]float64) Cell {
	if bounds == nil {
		return Cell{}
	}
	return TextCell(fmt.Sprintf("%.1f to %.1f", 100*bounds[0], 100*bounds[1]))
}

// PCell is the p of a test, or empty.
func PCell(p *float64) Cell {
	switch {
	case p == nil:
		return Cell{}
	case *p < 0.001:
		return NumberCell(*p, "< 0.001")
	}
	return NumberCell(*p, fmt.Sprintf("%.3f", *p))
}
