package state

var CountCells = (*GridGraph).countCells
