package disk

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

func systemFolder() string {
	folder, _ := windows.GetSystemWindowsDirectory()
	return folder
}

// volumeOf asks for the volume's root, since database servers often mount their volumes in folders. It does
// without gopsutil's package for disks, which writes to the registry when it is merely imported.
func volumeOf(path string) (volume, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// A share is only found with the backslash at its end.
	folder, err := windows.UTF16PtrFromString(strings.TrimSuffix(path, `\`) + `\`)
	if err != nil {
		return volume{}, err
	}
	var free, total uint64
	if err := windows.GetDiskFreeSpaceEx(folder, &free, &total, nil); err != nil {
		return volume{}, err
	}
	root, fileSystem := make([]uint16, windows.MAX_LONG_PATH), make([]uint16, windows.MAX_PATH+1)
	if err := windows.GetVolumePathName(folder, &root[0], uint32(len(root))); err != nil {
		return volume{}, err
	}
	// A share may keep the name of its file system to itself.
	_ = windows.GetVolumeInformation(&root[0], nil, 0, nil, nil, nil, &fileSystem[0], uint32(len(fileSystem)))
	v := volume{
		id: strings.ToUpper(windows.UTF16ToString(root)), fileSystem: windows.UTF16ToString(fileSystem),
		totalBytes: int64(total), freeBytes: int64(free), isNetworkShare: windows.GetDriveType(&root[0]) == windows.DRIVE_REMOTE,
	}
	if attributes, err := windows.GetFileAttributes(folder); err == nil && attributes&windows.FILE_ATTRIBUTE_COMPRESSED != 0 {
		v.cached = "Windows always caches the files of a compressed folder"
	}
	return v, nil
}
