// One axis of a plot: its ticks, and the text of a value picked on it. Dates are days since 1970.

const DAY = 86_400_000;
const SECONDS = [
  1, 5, 15, 30, 60, 300, 900, 1800, 3600, 10_800, 21_600, 43_200, 86_400, 172_800, 604_800, 1_209_600,
];
const MONTHS = [1, 2, 3, 6];

const tidy = (value) => Number(value.toPrecision(15));

/** The least of 1, 2 or 5 times a power of ten that is at least `size`. */
function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= size * 0.999);
}

function multiples(low, high, step) {
  const first = Math.ceil(low / step);
  const count = Math.min(Math.floor(high / step) - first + 1, 40);
  return Array.from({ length: count }, (_, place) => (first + place) * step);
}

/** The range of the values, with a margin at each end. */
export function extent(values, margin = 0.08) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (low > high) return [0, 10];
  const pad = (high - low) * margin || Math.abs(low) / 10 || 1;
  return [low - pad, high + pad];
}

export class Axis {
  constructor([low, high], dated = false) {
    Object.assign(this, { low, high, dated, span: high - low });
  }

  /** The value that lies this share of the way along. */
  at(share) {
    return this.low + share * this.span;
  }

  share(value) {
    return (value - this.low) / this.span;
  }

  /** The finest step worth picking by hand. */
  get grain() {
    if (this.dated) return this.span > 20 ? 1 : this.span > 0.05 ? 1 / 1440 : 1 / 86_400;
    return 10 ** Math.floor(Math.log10(this.span / 40));
  }

  /** How far one press of an arrow key moves. */
  get stride() {
    return this.grain * Math.max(1, roundStep(this.span / this.grain / 100));
  }

  snapped(value) {
    return Math.round(value / this.grain) * this.grain;
  }

  /** The value as a cell of the grid would hold it. */
  text(value) {
    if (!this.dated) return String(Math.abs(value) < this.span * 1e-12 ? 0 : tidy(value));
    const stamp = new Date(Math.round(value * 86_400) * 1000).toISOString().slice(0, 19);
    return stamp.replace("T00:00:00", "").replace("T", " ");
  }

  /** At most about `count` pairs of a value and its label. */
  ticks(count) {
    if (this.dated && Math.max(-this.low, this.high) < 9e7) return this.#dateTicks(count);
    const step = roundStep(this.span / count);
    const size = Math.max(-this.low, this.high);
    const format = new Intl.NumberFormat("en", {
      maximumSignificantDigits: 15,
      useGrouping: size >= 1e4,
      notation:
        size >= 1e12 || size < 1e-4
          ? "scientific"
          : size >= 1e6 && step >= size / 100
            ? "compact"
            : "standard",
    });
    const label = (value) =>
      format
        .format(value || 0)
        .replaceAll("-", "−")
        .replace("E", "e");
    return multiples(this.low, this.high, step).map((value) => [value, label(value)]);
  }

  #dateTicks(count) {
    const labelled = (days, parts) => {
      const format = new Intl.DateTimeFormat("en-GB", { ...parts, timeZone: "UTC" });
      return days.map((day) => [day, format.format(Math.round(day * DAY))]);
    };
    const seconds = SECONDS.find((step) => step >= (this.span * 86_400) / count);
    if (seconds) {
      const date = this.span > 1 ? { day: "numeric", month: "short" } : {};
      const time = seconds < 86_400 ? { hour: "2-digit", minute: "2-digit" } : {};
      const parts = { ...date, ...time, second: seconds < 60 ? "2-digit" : undefined };
      return labelled(multiples(this.low, this.high, seconds / 86_400), parts);
    }
    const [first, last] = [this.low, this.high].map((day) => {
      const date = new Date(day * DAY);
      return date.getUTCFullYear() * 12 + date.getUTCMonth();
    });
    const wanted = (last - first) / count;
    const step = MONTHS.find((months) => months >= wanted) ?? 12 * Math.ceil(roundStep(wanted / 12));
    const days = multiples(first + 1, last, step).map((month) => new Date(0).setUTCFullYear(0, month) / DAY);
    return labelled(days, { year: "numeric", month: step < 12 ? "short" : undefined });
  }
}
