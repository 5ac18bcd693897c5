package result

// Patch is what the fixes changed in one file.
type Patch struct {
	// Input is spelled as Finding.Package is.
	Input string `json:"input"`
	// Output is the file that was written. It is absent in a preview.
	Output string `json:"output,omitempty"`
	Edits  []Edit `json:"edits"`
	// Diff is a unified diff, in a preview. Values that could be secret are withheld from it.
	Diff string `json:"diff,omitempty"`
}

// Edit is the change of one property.
type Edit struct {
	Rule string `json:"rule"`
	// Fix is the name of the fix that it belongs to.
	Fix string `json:"fix"`
	// Object is a refId, and Name the object as a person would say it.
	Object string `json:"object"`
	Name   string `json:"name,omitempty"`
	// Line is in the input. It is the object's if the input left the property out.
	Line     int    `json:"line"`
	Property string `json:"property"`
	// Old is empty if the input left the property out.
	Old string `json:"old"`
	New string `json:"new"`
}

// LeftFix is a fix that was not applied, because it was not accepted: "--accept NAME" would apply it.
type LeftFix struct {
	Fix
	// Findings counts those that it would cure.
	Findings int `json:"findings"`
}
