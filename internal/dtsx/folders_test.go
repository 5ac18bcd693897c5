package dtsx_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/dtsx/dtsxtest"
	"github.com/ssistune/ssistune/internal/model"
)

func bakery() files {
	return files{
		"Bakery.DTPROJ": `<Project><DeploymentModelSpecificContent><Manifest><Project>
			<Packages><Package Name="daily load.dtsx"/><Package Name="Gone.dtsx"/></Packages></Project></Manifest></DeploymentModelSpecificContent>
			<Configurations><TargetServerVersion>SQLServer2019</TargetServerVersion><TargetServerVersion>SQLServer2017</TargetServerVersion></Configurations></Project>`,
		"Daily Load.DTSX": fixture("format8.dtsx"),
		"Unlisted.dtsx":   dtsxtest.PackageXML(""),
		"Till.conmgr":     tillConnection,
		"Project.params":  "<Parameters>" + projectParameter("Town", "0", "Ulm") + projectParameter("Word", "0", password) + projectParameter("Pin", "1", password) + "</Parameters>",
		"site/bakery.dtsconfig": `<DTSConfiguration>
			<Configuration Path="\Package.Connections[Shop].Properties[ConnectionString]"><ConfiguredValue>Password=` + password + `</ConfiguredValue></Configuration>
			<Configuration Path="\Package.Variables[User::Tray].Properties[Value]"/><Configuration Path="\Package\Each\Bake.Properties[EngineThreads]"/>
			<Configuration Path="\Package\Each\Bake.Properties[[Write].[OpenRowset]]"/><Configuration Path="\Package\Gone.Properties[Disable]"/></DTSConfiguration>`,
		"Broken.dtsx":    "<",
		"obj/Copy.dtsx":  "<",
		"Bin/Copy.ispac": "<",
	}
}

func names(c *dtsx.Collection) (all []string) {
	for _, pkg := range c.Packages {
		all = append(all, filepath.Base(pkg.Location.String()))
	}
	for _, err := range c.Errors {
		all = append(all, "error in "+filepath.Base(err.Location.String()))
	}
	return all
}

func TestPathsChoosePackages(t *testing.T) {
	dir := bakery().write(t)
	for paths, want := range map[string][]string{
		".":                       {"Daily Load.DTSX", "Unlisted.dtsx", "error in Broken.dtsx"},
		"Unlisted.dtsx;.;.":       {"Daily Load.DTSX", "Unlisted.dtsx", "error in Broken.dtsx"},
		"Bakery.DTPROJ":           {"Daily Load.DTSX"},
		"Unlisted.dtsx;None.dtsx": {"Unlisted.dtsx", "error in None.dtsx"},
		"obj":                     {"error in Copy.dtsx"},
		"Till.conmgr":             nil,
	} {
		var whole []string
		for path := range strings.SplitSeq(paths, ";") {
			whole = append(whole, filepath.Join(dir, path))
		}
		same(t, paths, names(read(t, whole...)), want)
	}
}

func TestAPackageGetsItsProject(t *testing.T) {
	dir := bakery().write(t)
	pkg := read(t, filepath.Join(dir, "Daily Load.DTSX")).Packages[0]
	same(t, "target", pkg.Target, model.Target{Version: model.SSIS2017, Basis: model.FromProject, SavedBy: model.SSIS2019})
	same(t, "missing", pkg.Project.Missing, []string{"Gone.dtsx"})
	same(t, "connection", pkg.Connection("Till").Location.Path, filepath.Join(dir, "Till.conmgr"))
	same(t, "cited by DTSID", pkg.Tasks[1].EventHandlers[0].Container.Tasks[0].ExecuteSQL.Connection, "Till")
	same(t, "parameter", (&model.Scope{Package: pkg}).Variable("$Project::Town").Value, "Ulm")

	pkg = must(dtsx.Read(t.Context(), []string{dir}, dtsx.Options{Version: model.SSIS2022})).Packages[0]
	same(t, "the user's target", pkg.Target, model.Target{Version: model.SSIS2022, Basis: model.FromUser, SavedBy: model.SSIS2019})
	same(t, "a password is there", strings.Contains(dump(pkg), password), false)
}

func TestConfigurationsMakeValuesUnknown(t *testing.T) {
	pkg := read(t, bakery().write(t)).Packages[0]
	bake := pkg.Tasks[0].Container.Tasks[0]
	same(t, "overridden", []bool{
		pkg.Connection("Shop").Overridden(model.ConnectionString), pkg.Variables[0].Overridden(model.VariableValue),
		bake.Overridden(model.EngineThreads), bake.DataFlow.Components[1].QueryOverridden(),
	}, []bool{true, true, true, true})
	same(t, "not overridden", []bool{bake.Overridden(model.DefaultBufferSize), pkg.HasOpaqueConfiguration()}, []bool{false, false})
}

func bakeryArchive() files {
	return files{
		"Daily%20Load.dtsx": fixture("format8.dtsx"), "Till.conmgr": tillConnection,
		"@Project.manifest": `<Project><Properties><Property Name="Name">Bread</Property><Property Name="TargetServerVersion">160</Property></Properties></Project>`,
	}
}

func TestAnArchiveIsAProject(t *testing.T) {
	c := read(t, files{"b.ispac": bakeryArchive().zipped()}.write(t))
	same(t, "packages", names(c), []string{"b.ispac!Daily Load.dtsx"})
	pkg := c.Packages[0]
	same(t, "project", pkg.Project.Name, "Bread")
	same(t, "version", pkg.Target.Version, model.SSIS2022)
	same(t, "connection", pkg.Connection("Till").Location.Entry, "Till.conmgr")
}

func TestReadingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := dtsx.Read(ctx, []string{"testdata"}, dtsx.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
