// What a page says of a chart.

type Values = (number | null)[];

export interface Line {
  label: string;
  values: Values;
  /** The name of a colour in the style sheet. */
  color?: string;
  dashed?: boolean;
  bars?: boolean;
}

/** A labelled line across the plot. */
export interface Guide {
  y: number;
  label: string;
  labelBelow?: boolean;
}

/** A labelled line down it. */
export interface Mark {
  x: number;
  label: string;
  color: string;
}

export interface Plot {
  x: number[];
  /** What the legend calls x. */
  xName: string;
  tickLabel?: (x: number) => string;
  hoverLabel?: (x: number) => string;
  lines: Line[];
  band?: { label: string; low: Values; high: Values };
  guides?: Guide[];
  /** Where there is no room for all, the first are kept. */
  marks?: Mark[];
  /** By default, y starts at 0. */
  scale?: "fitted" | "log";
}

export type Range = [number, number];
