import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { messageOf } from "../../shared/model/limits.ts";
import { Empty } from "./empty.tsx";

export function Failure({ message }: { message: string }): ReactNode {
  return (
    <Empty icon={CircleAlert} title="This could not be shown" isError>
      {message}
    </Empty>
  );
}

/** Keeps a fault in drawing one thing from blanking the whole window. */
export class Guard extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    return this.state.failure === undefined ? this.props.children : <Failure message={this.state.failure} />;
  }
}
