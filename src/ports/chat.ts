/** A message whose origin has been proven. Whether its sender may be heard is still to be decided. */
export interface ChatMessage {
  id: string;
  chatId: string;
  senderId: string;
  sentAt: number;
  text: string;
}
