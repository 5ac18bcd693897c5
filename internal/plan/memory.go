package plan

// BufferBytes is the most that the buffers of all trees take while so many rows pass through each.
func (f *Flow) BufferBytes(rows int64) (bytes int64) {
	for _, tree := range f.Trees {
		bytes += min(rows, BuffersPerTree*int64(tree.RowsPerBuffer)) * int64(tree.RowBytes)
	}
	return bytes
}
