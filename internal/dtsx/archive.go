package dtsx

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// The limits on an .ispac file.
const (
	MaxArchiveEntries = 10_000
	// MaxArchiveBytes is for all its entries together, expanded.
	MaxArchiveBytes = 512 << 20
)

// archive is an .ispac file. Nothing in it is ever written to disk under its own name.
type archive struct {
	*zip.Reader
	// files holds one for each entry, in order.
	files  []file
	signed bool
}

func openArchive(f file) (*archive, *model.FileError) {
	data, err := f.load()
	if err != nil {
		return nil, f.fail(0, err)
	}
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, f.fail(0, errors.New("it is not a zip archive, as an .ispac file is, or it is cut short"))
	}
	if len(zipped.File) > MaxArchiveEntries {
		return nil, f.fail(0, fmt.Errorf("it has more than %d entries", MaxArchiveEntries))
	}
	a := &archive{Reader: zipped}
	var total uint64
	taken := map[string]bool{}
	for _, entry := range zipped.File {
		name, err := url.PathUnescape(entry.Name)
		if err != nil {
			name = entry.Name
		}
		member := file{model.Location{Path: f.location.Path, Entry: name}, func() ([]byte, error) { return expand(entry) }}
		switch total += entry.UncompressedSize64; {
		case leadsOutside(name):
			return nil, member.fail(0, errors.New("its name leads out of the archive"))
		case taken[name]:
			return nil, member.fail(0, errors.New("two entries have this name"))
		case entry.UncompressedSize64 > MaxFileBytes:
			return nil, member.fail(0, errTooLarge)
		case total > MaxArchiveBytes:
			return nil, f.fail(0, fmt.Errorf("it expands to more than the limit of %d MB", MaxArchiveBytes>>20))
		}
		a.files, taken[name] = append(a.files, member), true
		a.signed = a.signed || strings.Contains(name, "digital-signature/") || strings.HasPrefix(name, "_xmlsignatures/")
	}
	return a, nil
}

// leadsOutside judges a name as Windows would, on any system.
func leadsOutside(name string) bool {
	parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	return parts[0] == "" || strings.Contains(parts[0], ":") || slices.Contains(parts, "..")
}

// expand relies on package zip to fail as soon as an entry outgrows the size that it declares.
func expand(entry *zip.File) ([]byte, error) {
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	if errors.Is(err, zip.ErrFormat) {
		err = errors.New("it expands to more than the size that it declares")
	}
	return data, err
}

// rewrite gives some entries new contents. The others are copied as they are, without being expanded.
func (a *archive) rewrite(replaced map[*zip.File][]byte) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	err := w.SetComment(a.Comment)
	for _, entry := range a.File {
		if data, ok := replaced[entry]; ok {
			err = errors.Join(err, writeEntry(w, entry.FileHeader, data))
		} else {
			err = errors.Join(err, w.Copy(entry))
		}
	}
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

// writeEntry puts the sizes before the data, as SSIS's own archives have them. A plain zip.Writer puts them after it.
func writeEntry(w *zip.Writer, header zip.FileHeader, data []byte) error {
	const sizesFollowData = 0x8
	var packed bytes.Buffer
	deflater, err := flate.NewWriter(&packed, flate.DefaultCompression)
	if err != nil {
		return err
	}
	if _, err := deflater.Write(data); errors.Join(err, deflater.Close()) != nil {
		return errors.New("an entry could not be compressed")
	}
	header.Method, header.Flags, header.ReaderVersion = zip.Deflate, header.Flags&^sizesFollowData, max(header.ReaderVersion, 20)
	header.CRC32, header.UncompressedSize64, header.CompressedSize64 = crc32.ChecksumIEEE(data), uint64(len(data)), uint64(packed.Len())
	raw, err := w.CreateRaw(&header)
	if err == nil {
		_, err = raw.Write(packed.Bytes())
	}
	return err
}
