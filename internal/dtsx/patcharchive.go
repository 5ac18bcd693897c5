package dtsx

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/ssistune/ssistune/internal/model"
)

func patchArchive(f file, edits []Edit) ([]byte, []Change, *model.FileError) {
	a, err := openArchive(f)
	if err != nil {
		return nil, nil, err
	}
	if a.signed {
		return nil, nil, f.fail(0, ErrSigned)
	}
	byEntry := map[string][]Edit{}
	for _, edit := range edits {
		if !slices.ContainsFunc(a.files, func(member file) bool { return member.location.Entry == edit.Entry }) {
			return nil, nil, f.fail(0, fmt.Errorf("it has no entry %q", edit.Entry))
		}
		byEntry[edit.Entry] = append(byEntry[edit.Entry], edit)
	}
	var all []Change
	replaced := map[*zip.File][]byte{}
	for i, member := range a.files {
		if edits := byEntry[member.location.Entry]; edits != nil {
			patched, changes, err := patchDocument(member, edits)
			if err != nil {
				return nil, nil, err
			}
			if all = append(all, changes...); changes != nil {
				replaced[a.File[i]] = patched
			}
		}
	}
	data, failure := a.rewrite(replaced)
	if failure != nil {
		return nil, nil, f.fail(0, failure)
	}
	return data, all, nil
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
