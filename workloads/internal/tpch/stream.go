package tpch

// stream is one of the generator's sequences of random numbers.
type stream uint64

const (
	multiplier = 16807
	modulus    = 2147483647
)

// advanced returns the stream so many draws on, in logarithmic time.
func (s stream) advanced(draws int64) stream {
	for power := stream(multiplier); draws > 0; draws, power = draws/2, power*power%modulus {
		if draws%2 == 1 {
			s = s * power % modulus
		}
	}
	return s
}

// draw returns a number from low to high.
func (s *stream) draw(low, high int64) int64 {
	*s = *s * multiplier % modulus
	return low + int64(float64(int64(*s))/modulus*float64(high-low+1))
}

func (s *stream) choose(options []string) string { return options[s.draw(0, int64(len(options)-1))] }
