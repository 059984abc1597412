import type { ComponentChildren, JSX, Ref } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";

export interface Suggestion {
  words: ComponentChildren;
  choose: () => void;
}

interface ComboboxProps {
  label: string;
  placeholder: string;
  /** What has been typed, or null while the list is closed. */
  text: string | null;
  onText: (text: string | null) => void;
  /** Shown while it is closed. */
  value?: string;
  suggestions: Suggestion[];
  /** Beneath them: that there are more, or none. */
  note?: string;
  /** For Enter, if the arrows have not picked one. */
  onEnter: () => void;
  field?: Ref<HTMLInputElement>;
}

/** A text box with a list of suggestions, which the arrow keys walk. */
export function Combobox(props: ComboboxProps): JSX.Element {
  const { label, placeholder, text, onText, value = "", suggestions, note, onEnter } = props;
  const id = useId();
  const [active, setActive] = useState(-1);
  const isOpen = text !== null;
  useLayoutEffect(() => setActive(-1), [text]);
  useLayoutEffect(
    () => document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }),
    [active],
  );

  function finish(choose?: () => void): void {
    onText(null);
    choose?.();
  }
  function press(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && !isOpen) onText("");
    else if (step) setActive(Math.min(Math.max(active + step, -1), suggestions.length - 1));
    else if (event.key === "Enter" && isOpen) finish(suggestions[active]?.choose ?? onEnter);
    else if (event.key === "Escape") finish();
    else return;
    event.preventDefault();
  }
  const hasList = isOpen && suggestions.length > 0;
  return (
    <div class="combobox">
      <input
        ref={props.field}
        role="combobox"
        aria-label={label}
        aria-autocomplete="list"
        aria-expanded={hasList}
        aria-controls={hasList ? id : undefined}
        aria-activedescendant={hasList && active >= 0 ? `${id}-${active}` : undefined}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        maxLength={200}
        placeholder={placeholder}
        value={text ?? value}
        onFocus={() => onText("")}
        onClick={() => onText(text ?? "")}
        onBlur={() => onText(null)}
        // What it shows while closed is no part of the next search.
        onBeforeInput={({ currentTarget }) => isOpen || (currentTarget.value = "")}
        onInput={(event) => onText(event.currentTarget.value)}
        onKeyDown={press}
      />
      {isOpen && (hasList || note) && (
        // A press on the list would take the focus, and so close it before the click.
        <div class="suggestions" onMouseDown={(event) => event.preventDefault()}>
          {hasList && (
            <ul id={id} role="listbox" aria-label={`Suggestions for ${label}`}>
              {suggestions.map(({ words, choose }, index) => (
                <li
                  key={index}
                  id={`${id}-${index}`}
                  role="option"
                  aria-selected={index === active}
                  onClick={() => finish(choose)}
                >
                  {words}
                </li>
              ))}
            </ul>
          )}
          <small role="status">{note}</small>
        </div>
      )}
    </div>
  );
}
