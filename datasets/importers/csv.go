package importers

import "onoff/internal/input"

func readCSV(im *Import) error {
	path, err := im.onePath()
	if err != nil {
		return err
	}
	text, err := input.Open(path)
	if err != nil {
		return err
	}
	defer text.Close()
	failuresOnly, err := im.ReadOutcomes(text, path)
	if failuresOnly {
		im.notef("every test listed reveals a fault, so faults will seem easier to find if others were run: list each of those with an empty fault")
	}
	return err
}
