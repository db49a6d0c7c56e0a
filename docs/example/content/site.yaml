title: Anscombe's quartet
